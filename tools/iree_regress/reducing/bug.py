"""What the bug is, from the first runs of the repro as it was given."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.authoring.bug_pattern import bug_symptom
from iree_regress.authoring.header import Header
from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.observing import workspace_for
from iree_regress.evaluation.plan import Plan, make_plan
from iree_regress.evaluation.program_input import produce_input
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.failures.fingerprint import same_under_reduction
from iree_regress.records.proof import fails_on
from iree_regress.records.record import load_record
from iree_regress.reducing.toolchain_mlir import Mlir
from iree_regress.repro.conditions import Context
from iree_regress.repro.patterns import Symptom
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

_OF_A_CALL = re.compile(r"^(call \S+ ?)?(\(\S*\):? ?)?")
_RERUNS = 4
_RERUN_SECONDS = 6


@dataclass(frozen=True)
class Bug:
    plan: Plan
    first: Result
    failure: Failure
    """Of those in the first run, the one that is followed."""
    symptom: Symptom
    """The BUG line that matches it, or the one that it suggests."""
    program: Path
    """The repro, or what its INPUT line printed."""

    @property
    def is_in_execution(self) -> bool:
        return self.failure.stage in (Stage.EXECUTION, Stage.RESULT, Stage.ARGUMENT)

    @property
    def needs_values(self) -> bool:
        return self.is_in_execution and self.plan.recipe.reference is not None

    def shown_by(self, result: Result) -> Failure | None:
        """A pattern may name a value's position or a time-out, and a candidate has others."""
        any_words = self.failure.mismatch or self.failure.timeout
        alike = (each for each in result.failures if same_under_reduction(each, self.failure))
        return next((each for each in alike if any_words or self.symptom.matches(each)), None)

    def is_absent_from(self, result: Result) -> bool:
        """A module that was not executed has not passed."""
        return result.outcome is Outcome.PASS and not (self.is_in_execution and result.not_run)

    def header(self) -> Header:
        """The repro's, without what describes only the program as it was."""
        plan, bare = self.plan, Symptom(self.symptom.outcome, "")
        context = Context(plan.target, plan.toolchain.version, plan.session.features)
        header = Header.of(plan.repro, context, plan.flags).without("REFERENCE")
        if self.failure.entry:
            header = header.without(
                "BUG", where=lambda text: Symptom.parse(text).matches(self.failure)
            )
        if self.failure.entry or self.symptom not in plan.recipe.bugs.values():
            header = header.without("BUG", where=lambda text: Symptom.parse(text) == bare)
            header = header.adding("BUG", str(self.symptom))
        # A value moves as the program shrinks, so `BUG: wrong` is written with the output.
        header = header.without("BUG", where=_is_about_values)
        if self.program != plan.repro.path:
            header = header.without("INPUT", "PACKAGES")
        if not self.needs_values:
            header = header.without("EXPECT", where=_is_about_values).without("ENTRY")
        if plan.repro.plain or self.failure.stage in (Stage.RUN_LINE, Stage.EXPECT):
            return header
        if self.is_in_execution:
            # The others may make the files that the run needs.
            return replace(header.without("RUN", where=lambda text: "FileCheck" in text), checks=())
        return header.without("RUN", "RUN-FLAGS")


def _is_about_values(symptom: str) -> bool:
    return Symptom.parse(symptom).outcome is Outcome.WRONG


def find_bug(
    repro: Repro,
    targets: Sequence[Target],
    toolchain: Toolchain,
    flags: Sequence[str],
    session: Session,
    mlir: Mlir,
) -> Bug:
    """On the first of the targets that shows it."""
    seen = []
    for target in targets:
        plan = make_plan(repro, target, toolchain, flags, session)
        if (result := evaluate_uncached(plan)).reproduced:
            return bug_of(plan, result, mlir)
        seen.append(f"\n  {result.target}: {summary(result)}")
    releases = fails_on(load_record(repro))
    hint = (
        f"\nIts record has the bug on {releases[-1]}: give --iree {releases[-1]}"
        if releases
        else ""
    )
    if not (releases or repro.references or repro.plain):
        hint = f"\nA wrong result shows only against a reference, {repro.path.stem}.py"
    raise Fault(
        f"nothing to reduce: {repro.id} does not reproduce on IREE {toolchain.version}"
        f"{''.join(seen)}{hint}"
    )


def bug_of(plan: Plan, result: Result, mlir: Mlir) -> Bug:
    failure, symptom = _followed(plan, result)
    if failure.entry:  # A reduced repro has fewer calls, or just the one of inputs().
        symptom = replace(symptom, pattern=_OF_A_CALL.sub("", symptom.pattern))
    return Bug(plan, result, failure, symptom, _program(plan, failure, mlir))


def check_not_flaky(bug: Bug) -> None:
    """With a bug that comes and goes, the search would throw good candidates away at random."""
    if bug.failure.timeout:
        return  # Its evaluation has run it twice.
    plan = bug.plan
    reruns = max(1, min(_RERUNS, int(_RERUN_SECONDS / max(bug.first.seconds, 0.1))))
    for run in range(2, 2 + reruns):
        if not bug.shown_by(again := evaluate_uncached(plan)):
            raise Fault(
                f"{plan.repro.id} is flaky on IREE {plan.toolchain.version}, so it cannot be "
                f"reduced\n  run 1: {summary(bug.first)}\n  run {run}: {summary(again)}"
            )


def check_passes(bug: Bug, against: Toolchain) -> None:
    plan = bug.plan
    other = make_plan(plan.repro, plan.requested, against, plan.flags, plan.session)
    if not bug.is_absent_from(result := evaluate_uncached(other)):
        raise Fault(
            f"--against {against.spec}: {plan.repro.id} has to pass there, "
            f"but on {result.target} it gives {summary(result)}"
        )


def summary(result: Result) -> str:
    detail = result.headline.removeprefix("error: ")
    if result.not_run and result.outcome is Outcome.PASS:
        detail = f"it was not run, since {result.not_run}"
    return f"{result.outcome}: {detail}" if detail else str(result.outcome)


def _followed(plan: Plan, result: Result) -> tuple[Failure, Symptom]:
    """A BUG line with no pattern would let any other failure of its kind take the bug's place."""
    bugs = sorted(plan.recipe.bugs.values(), key=lambda symptom: not symptom.pattern)
    matches = ((each, bug) for bug in bugs for each in result.failures if bug.matches(each))
    failure, symptom = next(matches, (result.failures[0], None))
    if symptom and symptom.pattern:
        return failure, symptom
    alone = replace(
        result, outcome=failure.outcome, failures=(failure,), diagnosis=failure.diagnosis
    )
    return failure, bug_symptom(alone)


def _program(plan: Plan, failure: Failure, mlir: Mlir) -> Path:
    """An INPUT line that works on the file stays, unless only its output suits this release."""
    command = plan.recipe.input
    if plan.recipe.respellings and not command:  # Outside the corpus, nothing respells a candidate.
        with workspace_for(plan) as work:
            return _kept(work.source, plan)
    if not command or failure.stage is Stage.INPUT:
        return plan.repro.path
    if "%s" in command and not plan.recipe.respellings and mlir.accepts(plan.repro.path):
        return plan.repro.path
    with workspace_for(plan) as work:
        if again := produce_input(work):
            raise Fault(f"{plan.repro.id}: its INPUT line is flaky: {again.headline}")
        return _kept(work.program, plan)


def _kept(program: Path, plan: Plan) -> Path:
    """Under its own name, which its ops' locations will have."""
    return Path(shutil.move(program, tempfile.mkdtemp(dir=plan.session.scratch)))
