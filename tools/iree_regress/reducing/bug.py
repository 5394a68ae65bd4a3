"""What the bug is, from the first runs of the repro as it was given."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.authoring.bug_pattern import bug_symptom
from iree_regress.authoring.header import Header
from iree_regress.evaluation.plan import Plan, make_plan
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome
from iree_regress.records.proof import fails_on
from iree_regress.records.record import load_record
from iree_regress.reducing.bench import evaluated
from iree_regress.reducing.toolchain_mlir import Mlir
from iree_regress.repro.conditions import Context
from iree_regress.repro.patterns import Symptom
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

VALUE = re.compile(r"\b(result|argument) \d+")
_RERUNS = 4
_RERUN_SECONDS = 6


@dataclass(frozen=True)
class Bug:
    plan: Plan
    first: Result
    symptom: Symptom
    """The BUG line that matched, or the one that the first run suggests."""
    program: Path
    """The repro, or what its INPUT line printed."""

    @property
    def needs_values(self) -> bool:
        return self.symptom.outcome.needs_device and self.plan.recipe.reference is not None

    @property
    def predicate(self) -> Symptom:
        """For candidates, in which a value has another position and the time-out may be shorter."""
        pattern = self.symptom.pattern
        if self.symptom.outcome is Outcome.HANG:
            pattern = bug_symptom(self.first).pattern
        elif self.symptom.outcome is Outcome.WRONG:
            way = rf"{pattern}\b.*?(: shape |: dtype | elements differ)"
            if VALUE.fullmatch(pattern) and (found := re.search(way, self.first.diagnosis)):
                pattern += "{{.*}}" + found[1].rstrip()
            pattern = VALUE.sub(r"\1 {{[0-9]+}}", pattern)
        return replace(self.symptom, pattern=pattern)

    def header(self) -> Header:
        """The repro's, without what describes only the program as it was."""
        plan, outcome = self.plan, self.symptom.outcome
        context = Context(plan.target, plan.toolchain.version, plan.session.features)
        header = Header.of(plan.repro, context, plan.flags).without("REFERENCE")
        if self.symptom not in plan.recipe.bugs.values():
            header = header.without(
                "BUG", where=lambda text: Symptom.parse(text) == Symptom(outcome, "")
            )
            header = header.adding("BUG", str(self.symptom))
        if self.program != plan.repro.path:
            header = header.without("INPUT", "PACKAGES")
        if not self.needs_values:
            header = header.without("BUG", "EXPECT", where=lambda text: text.startswith("wrong"))
            header = header.without("ENTRY")
        if plan.repro.plain or self._is_in_a_run_line():
            return header
        if outcome.needs_device:
            # The others may make the files that the run needs.
            return replace(header.without("RUN", where=lambda text: "FileCheck" in text), checks=())
        return header.without("RUN", "RUN-FLAGS")

    def _is_in_a_run_line(self) -> bool:
        failing = [subject for subject in self.first.failing if subject.startswith("RUN")]
        by_limit = self.symptom.outcome is Outcome.CHECK and any(
            subject in self.symptom.pattern for subject in set(self.first.failing) - set(failing)
        )
        return bool(failing) and not by_limit and not self.needs_values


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
        with evaluated(repro, target, toolchain, flags, session) as result:
            if result.reproduced:
                plan = make_plan(repro, target, toolchain, flags, session)
                return Bug(plan, result, _symptom(plan, result), _program(plan, result, mlir))
        seen.append(f"\n  {result.target}: {told(result)}")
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


def check_steady(bug: Bug) -> None:
    """With a bug that comes and goes, the search would throw good candidates away at random."""
    if bug.symptom.outcome is Outcome.HANG:
        return  # `evaluate` has run it twice.
    plan = bug.plan
    reruns = max(1, min(_RERUNS, int(_RERUN_SECONDS / max(bug.first.seconds, 0.1))))
    for run in range(2, 2 + reruns):
        with evaluated(
            plan.repro, plan.requested, plan.toolchain, plan.flags, plan.session
        ) as again:
            if not again.reproduced or _symptom(plan, again) != bug.symptom:
                raise Fault(
                    f"{plan.repro.id} is flaky on IREE {plan.toolchain.version}, so it cannot be "
                    f"reduced\n  run 1: {told(bug.first)}\n  run {run}: {told(again)}"
                )


def check_passes(bug: Bug, against: Toolchain) -> None:
    plan = bug.plan
    with evaluated(plan.repro, plan.requested, against, plan.flags, plan.session) as result:
        if result.outcome is not Outcome.PASS:
            raise Fault(
                f"--against {against.spec}: {plan.repro.id} has to pass there, "
                f"but on {result.target} it gives {told(result)}"
            )


def told(result: Result) -> str:
    detail = result.headline.removeprefix("error: ")
    if result.needs_device:
        detail = f"it was not run, since {result.not_run}"
    return f"{result.outcome}: {detail}" if detail else str(result.outcome)


def _symptom(plan: Plan, result: Result) -> Symptom:
    """A BUG line with no pattern would let any other failure of its kind take the bug's place."""
    matching = [plan.recipe.bugs[number] for number in result.bugs]
    if specific := [symptom for symptom in matching if symptom.pattern]:
        return specific[0]
    if matching and all(symptom.outcome is not result.outcome for symptom in matching):
        return matching[0]
    return bug_symptom(result)


def _program(plan: Plan, result: Result, mlir: Mlir) -> Path:
    """An INPUT line that works on the file stays, unless only its output suits this release."""
    command = plan.recipe.input
    if not command or "INPUT" in result.failing:
        return plan.repro.path
    if "%s" in command and mlir.accepts(plan.repro.path):
        return plan.repro.path
    return Path(shutil.move(Path(result.kept, "input.mlir"), plan.session.scratch / "input.mlir"))
