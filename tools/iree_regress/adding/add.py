"""The steps of `add`, from what was read of a source to a recorded repro."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from iree_regress.adding import messages
from iree_regress.adding.calls import stated_reference
from iree_regress.adding.corpus_checks import check_is_new, lint_problems
from iree_regress.adding.duplicates import duplicate_lines, duplicates_of
from iree_regress.adding.models import ExportOptions, exported_model
from iree_regress.adding.references import References, lost_updates
from iree_regress.adding.release_values import with_results_of
from iree_regress.adding.report.failure import ReportedFailure
from iree_regress.adding.report.guesses import FoundProgram, Guesses, Overrides
from iree_regress.adding.search import BugSearch, Reproduction
from iree_regress.adding.search_order import NEAREST, SearchOrder
from iree_regress.adding.setups import Setup, setups_for, with_call
from iree_regress.adding.sweep import Sweep
from iree_regress.authoring.draft import ReproDraft
from iree_regress.authoring.install import installed
from iree_regress.authoring.references import computes_in_f64
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome, Stage
from iree_regress.recognising.sighting import OtherReleases
from iree_regress.records.record import Record, load_record
from iree_regress.reference.installed_torch import torch_version
from iree_regress.repro.patterns import Symptom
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
    keep_duplicate: bool = False
    pins: tuple[str, ...] = ()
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
        given = self.options.reference or self.guesses.own.reference
        given = given or next((file.path for file in self.guesses.python), None)
        compile_only = self.options.compile_only or self.guesses.own.is_plain_test
        is_of_values = Outcome.WRONG in self.guesses.failure.outcomes
        return References(self.scratch, given, compile_only, is_of_values)

    @cached_property
    def search(self) -> BugSearch:
        return BugSearch(self.guesses.failure, self.guesses.id, self.scratch, self.session)

    def run(self) -> bool:
        """Whether a repro was written."""
        is_model = self._export_model()
        setups = setups_for(self.guesses, self.overrides)
        if not setups:
            return self._refuse(messages.no_program(self.guesses))
        failure = self._use_calls(setups)
        if failure.concerns_values:
            setups = [replace(s, draft=self.references.needed_for(s.draft)) for s in setups]
        uncompared = ""
        if failure.concerns_values and not any(setup.draft.reference for setup in setups):
            uncompared = self.references.why_none(setups[0].draft)
        keeps_a_pass = self.options.guard or (is_model and failure.is_unknown)
        if uncompared and failure.is_only_of_values and not keeps_a_pass:
            return self._refuse(messages.nothing_to_compare(uncompared))
        if failure.may_need_a_call and not (keeps_a_pass and failure.is_unknown):
            setups = list(map(with_call, setups))
        # The sweep shows what a program that passes here does elsewhere.
        if found := self._find(setups, only_near=keeps_a_pass and failure.is_unknown):
            return self._finish_bug(found)
        if keeps_a_pass and (passing := self._first_passing(setups)):
            self._finish(
                self._with_reference(replace(passing.draft, bugs=(), call=())), passing.target
            )
        else:
            return self._refuse(
                messages.not_reproduced(
                    self.search, self.guesses, setups, self.toolchains, uncompared
                )
            )
        return True

    def _use_calls(self, setups: Sequence[Setup]) -> ReportedFailure:
        """A report that states the right answer is about wrong values, in whatever words."""
        calls = {s.draft.program: s.call for s in setups if s.call and not s.call.is_made_up}
        self.references.calls = calls
        failure = self.guesses.failure
        if any(call.expected for call in calls.values()) and not failure.messages:
            outcomes = tuple(dict.fromkeys([*failure.outcomes, Outcome.WRONG]))
            self.guesses.failure = replace(failure, outcomes=outcomes)
        return self.guesses.failure

    def _find(self, setups: Sequence[Setup], *, only_near: bool) -> Reproduction | None:
        if only_near:
            return self.search.find(setups, replace(self.toolchains, far=[]))
        found, day = self.search.find(setups, self.toolchains), self.toolchains.nightly_day
        return self.search.find_on_nightlies(setups, day) if day and not found else found

    def _refuse(self, lines: Iterable[str]) -> bool:
        for line in lines:
            self.say(line)
        return False

    def _export_model(self) -> bool:
        guesses = self.guesses
        if guesses.programs or not (models := guesses.python or guesses.scripts):
            return False
        model, program, name = models[0], self.folder / "exported.mlir", Path(guesses.id).name
        options = ExportOptions(self.overrides.device_count, self.options.pins, not guesses.python)
        draft = exported_model(model, name, program, self.scratch, options)
        guesses.own = replace(guesses.own, header=draft.inherited)
        guesses.programs.append(FoundProgram(f"the export of {model.origin}", program))
        if draft.reference and not self.options.reference:
            self.references.known[program] = draft.reference
        return True

    def _first_passing(self, setups: Sequence[Setup]) -> Setup | None:
        for setup in setups:
            if any(r.outcome is Outcome.PASS for r in self.search.tried.get(str(setup), ())):
                return setup
        return None

    def _finish_bug(self, found: Reproduction) -> bool:
        found = self._as_run_error(found) or found
        for line in messages.reproduction(found, self.search.failure):
            self.say(line)
        for subject in lost_updates(found.setup.draft, found.result, self.scratch):
            self.say(
                f"  The reference updates {subject} in place, and the program never writes it "
                "back: the update was lost in the export, before IREE saw it."
            )
        found = self.search.without_needless_flags(found)
        if self._is_refused_as_a_duplicate(found):
            return False
        draft = self._reduced(found) if self.options.reduce else found.setup.draft
        if found.result.failures[0].stage is not Stage.ARGUMENT:
            draft = self._with_reference(draft)
        self._finish(draft, found.setup.target, found.toolchain)
        return True

    def _is_refused_as_a_duplicate(self, found: Reproduction) -> bool:
        options, repro = self.options, found.setup.draft.write(self.scratch, self.guesses.id)
        check_is_new(repro, options.corpus)
        plan = make_plan(repro, found.setup.target, found.toolchain, (), self.session)
        releases = OtherReleases(self.toolchains.swept)
        matches = duplicates_of(plan, found.result, options.corpus, releases, options.workers)
        is_refused = any(match.sure for match in matches) and not options.keep_duplicate
        for line in duplicate_lines(matches, is_refused=is_refused):
            self.say(line)
        return is_refused

    def _as_run_error(self, found: Reproduction) -> Reproduction | None:
        """A status from a RUN line is only a failed check. With a reference it is a run-error, and
        a release on which the call works can give that reference its values."""
        draft, call, target = found.setup.draft, found.setup.call, found.setup.target
        is_a_status = draft.call and found.result.outcome is Outcome.CHECK
        if not (is_a_status and call and torch_version()) or self.options.compile_only:
            return None
        bugs = (Symptom(Outcome.RUN_ERROR, draft.bugs[0].pattern),)
        for toolchain in self.toolchains.swept[::-1][:NEAREST]:
            if self.search.evaluate(draft, target, toolchain).outcome is not Outcome.PASS:
                continue
            plan = make_plan(
                draft.write(self.scratch, "trial"), target, toolchain, (), self.session
            )
            if not (answered := with_results_of(plan, call)):
                return None
            origin = f"The expected values are not torch's: IREE {toolchain.version} gave them."
            reference = stated_reference(answered, origin)
            reference = replace(reference, has_f64=computes_in_f64(draft.program))
            compared = replace(draft, call=(), bugs=bugs, reference=reference)
            result = self.search.evaluate(compared, target, found.toolchain)
            setup = replace(found.setup, draft=compared)
            return replace(found, setup=setup, result=result) if result.reproduced else None
        return None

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
        problems = lint_problems(staged, corpus)
        with installed(staged, corpus) as written:
            self._conclude(draft, load_record(staged), written, problems)
            if self.options.json_file:
                write_json(self.options.json_file, results_of(run).to_json())

    def _conclude(
        self, draft: ReproDraft, record: Record, written: Sequence[Path], problems: Sequence[str]
    ) -> None:
        for line in [*messages.history(record), *(f"wrote {shown_path(path)}" for path in written)]:
            self.say(line)
        if not draft.reference and not (draft.is_plain_test or self.guesses.own.is_plain_test):
            kind = "is called, but no values are compared" if draft.call else "is compile-only"
            self.say(f"It {kind}: {self.references.why_none(draft)}.")
        if draft.reference and draft.reference.origin:
            self.say(draft.reference.origin)
        for problem in problems:
            self.say(f"before you commit, lint says: {problem}")
        self.say(f"verdict: {messages.verdict(record)}")
        for line in messages.without_a_release(record, written[0]):
            self.say(line)
