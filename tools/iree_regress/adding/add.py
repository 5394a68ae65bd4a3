"""The steps of `add`, from what was read of a source to a recorded repro."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from iree_regress.adding import messages
from iree_regress.adding.models import exported_model
from iree_regress.adding.references import References, lost_updates
from iree_regress.adding.report.guesses import FoundProgram, Guesses, Overrides
from iree_regress.adding.search import BugSearch, Reproduction, Setup
from iree_regress.adding.search_order import SearchOrder
from iree_regress.adding.setups import setups_for, with_calls
from iree_regress.adding.sweep import Sweep
from iree_regress.authoring.draft import ReproDraft
from iree_regress.authoring.install import installed
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome, Stage
from iree_regress.linting.lint import lint
from iree_regress.records.record import load_record
from iree_regress.repro.repro import Repro
from iree_regress.running.results import results_of
from iree_regress.system.faults import Fault
from iree_regress.system.formats import write_json
from iree_regress.system.suggestions import shown_path
from iree_regress.toolchain.targets import DEFAULT_TARGETS, NO_TARGET, Target
from iree_regress.toolchain.toolchain import Toolchain


@dataclass(frozen=True)
class AddOptions:
    corpus: Path
    workers: int
    reference: Path | None = None
    compile_only: bool = False
    guard: bool = False
    reduce: bool = False
    json_file: Path | None = None


@dataclass
class Addition:
    guesses: Guesses
    overrides: Overrides
    options: AddOptions
    toolchains: SearchOrder
    folder: Path
    session: Session
    say: Callable[[str], None]

    @property
    def scratch(self) -> Path:
        return self.folder / "corpus"

    @cached_property
    def references(self) -> References:
        given = self.options.reference or next((f.path for f in self.guesses.python), None)
        is_of_values = Outcome.WRONG in self.guesses.failure.outcomes
        return References(self.scratch, given, self.options.compile_only, is_of_values)

    @cached_property
    def search(self) -> BugSearch:
        return BugSearch(self.guesses.failure, self.guesses.id, self.scratch, self.session)

    def run(self) -> bool:
        """Whether a repro was written."""
        failure = self.guesses.failure
        is_model = self._export_model()
        setups = setups_for(self.guesses, self.overrides)
        if not setups:
            return self._refuse(messages.no_program(self.guesses))
        if failure.concerns_values:
            setups = [replace(s, draft=self.references.needed_for(s.draft)) for s in setups]
        uncompared = ""
        if failure.concerns_values and not any(setup.draft.reference for setup in setups):
            uncompared = self.references.why_none(setups[0].draft)
        keeps_a_pass = self.options.guard or (is_model and failure.is_unknown)
        if uncompared and failure.is_only_of_values and not keeps_a_pass:
            return self._refuse(messages.nothing_to_compare(uncompared))
        if failure.may_need_a_call:
            setups = with_calls(setups)
        # The sweep shows what a program that passes here does elsewhere.
        if found := self._find(setups, only_near=keeps_a_pass and failure.is_unknown):
            self._finish_bug(found)
        elif keeps_a_pass and (passing := self._first_passing(setups)):
            self._finish(self._with_reference(replace(passing.draft, bugs=())), passing.target)
        else:
            return self._refuse(messages.not_reproduced(self.search, uncompared))
        return True

    def _find(self, setups: Sequence[Setup], *, only_near: bool) -> Reproduction | None:
        if only_near:
            return self.search.find(setups, replace(self.toolchains, far=[]))
        found, day = self.search.find(setups, self.toolchains), self.toolchains.nightly_day
        return self.search.find_on_nightlies(setups, day) if day and not found else found

    def _refuse(self, lines: Sequence[str]) -> bool:
        for line in lines:
            self.say(line)
        return False

    def _export_model(self) -> bool:
        guesses = self.guesses
        if guesses.programs or not guesses.python:
            return False
        model, program = guesses.python[0], self.folder / "exported.mlir"
        reference = exported_model(model, Path(guesses.id).name, program, self.scratch)
        guesses.programs.append(FoundProgram(f"the export of {model.origin}", program))
        if not self.options.reference:
            self.references.known[program] = reference
        return True

    def _first_passing(self, setups: Sequence[Setup]) -> Setup | None:
        for setup in setups:
            if any(r.outcome is Outcome.PASS for r in self.search.tried.get(str(setup), ())):
                return setup
        return None

    def _finish_bug(self, found: Reproduction) -> None:
        for line in messages.reproduction(found, self.search.failure):
            self.say(line)
        for subject in lost_updates(found.setup.draft, found.result, self.scratch):
            self.say(
                f"  The reference updates {subject} in place, and the program never writes it "
                "back: the update was lost in the export, before IREE saw it."
            )
        found = self.search.without_needless_flags(found)
        draft = self._reduced(found) if self.options.reduce else found.setup.draft
        if found.result.failures[0].stage is not Stage.ARGUMENT:
            draft = self._with_reference(draft)
        self._finish(draft, found.setup.target, found.toolchain)

    def _with_reference(self, draft: ReproDraft) -> ReproDraft:
        """So that a fix has to give the right values, and not only compile."""
        newest = self.toolchains.swept[-1]
        return self.references.wanted_for(
            draft, lambda trial: self.search.evaluate(trial, Target("cpu"), newest)
        )

    def _reduced(self, found: Reproduction) -> ReproDraft:
        from iree_regress.adding.reduction import reduced

        draft = found.setup.draft
        try:
            repro = draft.write(self.scratch, self.guesses.id)
            draft, remark = reduced(repro, found, self.folder, self.options.workers)
        except Fault as fault:
            remark = f"not reduced: {fault}"
        self.say(remark)
        return draft

    def _finish(self, draft: ReproDraft, target: Target, *also: Toolchain) -> None:
        targets = [*self.overrides.targets] or [*map(Target, DEFAULT_TARGETS), target]
        sweep = Sweep(
            [target for target in dict.fromkeys(targets) if target != NO_TARGET],
            sorted({*self.toolchains.swept, *also}, key=lambda toolchain: toolchain.version),
            self.session,
            self.options.workers,
        )
        draft = draft if draft.reference else replace(draft, entry="")
        corpus = self.options.corpus
        staged, run = sweep.record(draft, self.scratch, self.guesses.id, corpus)
        with installed(staged, corpus) as written:
            self._conclude(draft, Repro.load(written[0], staged.id, corpus), written)
            if self.options.json_file:
                write_json(self.options.json_file, results_of(run).to_json())

    def _conclude(self, draft: ReproDraft, repro: Repro, written: Sequence[Path]) -> None:
        record = load_record(repro)
        for line in [*messages.history(record), *(f"wrote {shown_path(path)}" for path in written)]:
            self.say(line)
        if not draft.reference and draft.tool != "iree-opt":
            kind = "is called, but no values are compared" if draft.call else "is compile-only"
            self.say(f"It {kind}: {self.references.why_none(draft)}.")
        for _, problem in lint([repro], whole=False):
            self.say(f"before you commit, lint says: {problem}")
        self.say(f"verdict: {messages.verdict(record)}")
