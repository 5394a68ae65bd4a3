"""The steps of `add`, from a reading to a recorded repro."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from iree_regress.adding import account, landing, references
from iree_regress.adding.bug_pattern import bug_symptom
from iree_regress.adding.draft import Draft, Reference
from iree_regress.adding.reading import Candidate, Overrides, Reading
from iree_regress.adding.reproducing import Reproduction, Search, Setup
from iree_regress.adding.setups import can_run, setups_for
from iree_regress.adding.toolchains import Toolchains
from iree_regress.evaluation.session import Session
from iree_regress.faults import Fault
from iree_regress.linting.lint import lint
from iree_regress.progress import notice
from iree_regress.records.record import load_record
from iree_regress.records.recording import record_results, record_values
from iree_regress.reference.oracle import expected_values
from iree_regress.repro.repro import Repro
from iree_regress.result import Outcome, Result
from iree_regress.running.explain import shown_path
from iree_regress.targets import DEFAULT_TARGETS, NO_TARGET, Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.torch_dialect.generate import Untranslatable
from iree_regress.torch_dialect.model_reference import export, model_reference


@dataclass(frozen=True)
class Choices:
    corpus: Path
    workers: int
    reference: Path | None = None
    compile_only: bool = False
    trust: bool = False
    guard: bool = False
    reduce: bool = False


@dataclass
class Addition:
    reading: Reading
    overrides: Overrides
    choices: Choices
    toolchains: Toolchains
    folder: Path
    session: Session
    say: Callable[[str], None]
    _references: dict[Path, Reference | str] = field(default_factory=dict)
    """For each program its reference, or why it has none."""

    @property
    def scratch(self) -> Path:
        return self.folder / "corpus"

    def run(self) -> bool:
        """Whether a repro was written."""
        is_model = self._export_model()
        setups = setups_for(self.reading, self.overrides)
        if not setups:
            self._explain_lack()
            return False
        complaint = self.reading.complaint
        if complaint.concerns_values:
            setups = [replace(s, draft=self._with_reference(s.draft, needed=True)) for s in setups]
        search = Search(complaint, self.reading.id, self.scratch, self.session)
        keeps_a_pass = self.choices.guard or (is_model and complaint.is_silent)
        near, far = self.toolchains.near, self.toolchains.far
        found = search.find(setups, *((near[:1], []) if is_model and keeps_a_pass else (near, far)))
        if found:
            self._finish_bug(search, found)
        elif keeps_a_pass and (passing := _first_passing(search, setups)):
            self._finish(passing.draft, passing.target, [])
        else:
            self._explain_failure(search, setups)
            return False
        return True

    def _export_model(self) -> bool:
        reading = self.reading
        if reading.candidates or not reading.python or not self.choices.trust:
            return False
        model, program = reading.python[0], self.folder / "exported.mlir"
        inputs = f"Inputs/{Path(reading.id).name}"
        files = {
            f"{inputs}/{name}": path for name, path in references.neighbours(model.path).items()
        }
        source = f"{inputs}/{'reference' if f'{inputs}/model.py' in files else 'model'}.py"
        reference = Reference(model_reference(source), files | {source: model.path})
        program.touch()
        draft = Draft(program, reference=reference)
        notice(f"exporting {model.origin}")
        try:
            export(draft.write(self.scratch, "trial").references[0], program)
            if not re.search(rb"^TOLERANCE\b", model.path.read_bytes(), re.MULTILINE):
                reference = references.with_tolerance(draft, reference, self.scratch)
        except Fault as fault:
            raise Fault(f"{model.origin} cannot be exported: {fault}") from None
        reading.candidates.append(Candidate(f"the export of {model.origin}", program))
        if not self.choices.reference:
            self._references[program] = reference
        return True

    def _with_reference(self, draft: Draft, *, needed: bool) -> Draft:
        if self.choices.compile_only or not (can_run(draft) or self.choices.reference):
            return draft
        if draft.program not in self._references:
            self._references[draft.program] = self._find_reference(draft, needed)
        reference = self._references[draft.program]
        usable = isinstance(reference, Reference) and draft.tool != "iree-opt"
        return replace(draft, reference=reference) if usable else draft  # type: ignore[arg-type]

    def _find_reference(self, draft: Draft, needed: bool) -> Reference | str:
        trusted = (
            self.reading.python[0].path if self.choices.trust and self.reading.python else None
        )
        if given := self.choices.reference or trusted:
            try:
                return references.with_tolerance(
                    draft, references.given_reference(given), self.scratch
                )
            except Fault as fault:
                raise Fault(
                    f"{self.choices.reference or self.reading.python[0].origin}: {fault}"
                ) from None
        try:
            return references.generated_reference(draft, self.scratch, needed=needed)
        except Untranslatable as cause:
            return str(cause)

    def _finish_bug(self, search: Search, found: Reproduction) -> None:
        result, target = found.result, found.setup.target
        self.say(f"reproduced on IREE {found.toolchain.version}: {found.setup}")
        self.say(f"  {result.diagnosis.splitlines()[0][:300]}")
        if not found.by_message and not search.complaint.is_silent:
            self.say(
                f"  It has no message of the report, only its kind of failure: {result.outcome}."
            )
        self._tell_of_lost_updates(found)
        draft = search.without_idle_flags(found).setup.draft
        if self.choices.reduce:
            draft = self._reduced(draft, found)
        if not result.outcome.needs_device:
            draft = self._with_reference(draft, needed=False)
            draft = self._sparing_arguments(search, draft)
        self._finish(draft, target, [found.toolchain])

    def _tell_of_lost_updates(self, found: Reproduction) -> None:
        draft = found.setup.draft
        differing = re.findall(r"^(argument (\d+)(?: \(.*?\))?):", found.result.diagnosis, re.M)
        if (
            not differing
            or (written := references.arguments_written(draft.program, draft.entry)) is None
        ):
            return
        repro = draft.write(self.scratch, self.reading.id)
        updated = expected_values(repro, repro.references[0]).updated
        for subject, position in differing:
            if int(position) in updated.keys() - written:
                self.say(
                    f"  The reference updates {subject} in place, and the program never writes it "
                    "back: the update was lost in the export, before IREE saw it."
                )

    def _reduced(self, draft: Draft, found: Reproduction) -> Draft:
        from iree_regress.adding.shrinking import reduced

        try:
            repro = draft.write(self.scratch, self.reading.id)
            smaller, remark = reduced(draft, repro, found, self.folder, self.choices.workers)
        except Fault as fault:
            smaller, remark = draft, f"not reduced: {fault}"
        self.say(remark)
        return smaller

    def _sparing_arguments(self, search: Search, draft: Draft) -> Draft:
        """IREE overwrites an argument in many ops with a destination, which is not this bug."""
        if not (draft.reference and draft.reference.is_generated):
            return draft
        result = search.evaluate(draft, Target("cpu"), self.toolchains.swept[-1])
        if not any(subject.startswith("argument") for subject in result.failing):
            return draft
        comment = f"IREE {result.iree} overwrites an argument here, which is another bug."
        reference = references.with_setting(draft.reference, comment, "CHECK_ARGUMENTS = False")
        return replace(draft, reference=reference)

    def _finish(self, draft: Draft, target: Target, also: Sequence[Toolchain]) -> None:
        targets = [*self.overrides.targets] or [*map(Target, DEFAULT_TARGETS), target]
        targets = [t for t in dict.fromkeys(targets) if t != NO_TARGET]
        toolchains = sorted({*self.toolchains.swept, *also}, key=lambda t: t.version)
        draft = draft if draft.reference else replace(draft, entry="")
        for _ in range(2):
            repro = draft.write(self.scratch, self.reading.id)
            landing.check_new(self.choices.corpus, repro)
            record_values([repro])
            notice(f"sweeping {len(toolchains)} toolchains")
            results = landing.sweep(repro, targets, toolchains, self.session, self.choices.workers)
            if not (moved := _moved_crashes(results)):
                break
            draft = replace(
                draft, bugs=tuple(dict.fromkeys([*draft.bugs, *map(bug_symptom, moved)]))
            )
        if draft.bugs and not any(result.reproduced for result in results):
            raise Fault("the failure did not show again in the sweep, so nothing was written")
        record_results(repro, results)
        written = landing.land(repro, self.choices.corpus)
        self._conclude(draft, Repro.load(written[0], repro.id, self.choices.corpus), written)

    def _conclude(self, draft: Draft, repro: Repro, written: Sequence[Path]) -> None:
        record = load_record(repro)
        for line in [*account.history(record), *(f"wrote {shown_path(path)}" for path in written)]:
            self.say(line)
        if not draft.reference and draft.tool != "iree-opt":
            self.say(f"It is compile-only: {self._why_no_reference(draft)}.")
        for _, problem in lint([repro], whole=False):
            self.say(f"before you commit, lint says: {problem}")
        self.say(f"verdict: {account.verdict(record)}")

    def _why_no_reference(self, draft: Draft) -> str:
        if self.choices.compile_only:
            return "--compile-only was given"
        cause = self._references.get(draft.program)
        if not isinstance(cause, str):
            return "its flags give no module that every machine can run"
        return f"{cause}; --reference FILE gives it a torch reference"

    def _explain_lack(self) -> None:
        self.say("nothing was added: the source has no program that can be compiled")
        if self.reading.python:
            self.say("  Its Python is only run with --trust.")
        self.say("  Fetch what is missing, and give it with --program FILE.")

    def _explain_failure(self, search: Search, setups: Sequence[Setup]) -> None:
        if not search.tried:
            raise Fault("\n".join(search.unavailable))
        self.say("nothing was added: the reported failure does not reproduce. Tried:")
        for line in account.attempts(search):
            self.say(line)
        if search.complaint.concerns_values and not any(s.draft.reference for s in setups):
            self.say(f"No values were compared: {self._why_no_reference(setups[0].draft)}.")
        self.say("--error TEXT accepts another failure, and --guard keeps a program that passes.")


def _first_passing(search: Search, setups: Sequence[Setup]) -> Setup | None:
    def passes(setup: Setup) -> bool:
        return any(result.outcome is Outcome.PASS for result in search.tried.get(str(setup), ()))

    return next(filter(passes, setups), None)


def _moved_crashes(results: Sequence[Result]) -> list[Result]:
    """Passes are renamed and reordered, so a crash that goes on in the next release is the same."""
    moved = []
    for target in {result.requested for result in results}:
        lane = [result for result in results if result.requested == target]
        for ordered in (lane, lane[::-1]):
            running = None
            for result in ordered:
                if result.reproduced and result.outcome in (Outcome.CRASH, Outcome.HANG):
                    running = result.outcome
                elif result.outcome is running and bug_symptom(result).pattern:
                    moved.append(result)
                else:
                    running = None
    return moved
