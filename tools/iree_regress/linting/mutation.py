"""Showing that a repro's checks can fail: mutate what they read, and see them object."""

import sys
from dataclasses import dataclass, field, replace

import numpy as np

from iree_regress.evaluation.comparing import run_and_compare
from iree_regress.evaluation.observation import Observation
from iree_regress.evaluation.observing import take_steps, workspace_for
from iree_regress.evaluation.plan import make_plan, ruled_out
from iree_regress.evaluation.run_lines import check_run_lines
from iree_regress.evaluation.session import Session
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.executor import Executor
from iree_regress.failures.failure import Difference, Stage
from iree_regress.linting import mutating_filecheck
from iree_regress.reference.oracle import expected_values
from iree_regress.reference.values import Array, Values
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import DEFAULT_TARGETS, Target
from iree_regress.toolchain.toolchain import Toolchain

Check = tuple[str, str]
"""A target, and a subject such as `result 0`."""


@dataclass
class MutationScore:
    caught: set[Check] = field(default_factory=set)
    survived: set[str] = field(default_factory=set)
    """A complaint for each."""
    failing: set[Check] = field(default_factory=set)
    """Checks that fail with nothing mutated, which shows as well that they can."""

    def note(self, check: Check, objected: bool, complaint: str) -> None:
        if objected:
            self.caught.add(check)
        else:
            self.survived.add(complaint)


def mutate(repro: Repro, toolchain: Toolchain, session: Session) -> MutationScore:
    """Values on each default target that can be executed, and each RUN line on the first it has."""
    score = MutationScore()
    tried: set[int] = set()
    for target in map(Target.parse, DEFAULT_TARGETS):
        plan = make_plan(repro, target, toolchain, (), session)
        if ruled_out(plan):
            continue
        executor = plan.executor()
        reference = plan.recipe.reference if isinstance(executor, Executor) else None
        if not reference and tried >= plan.recipe.runs.keys():
            continue
        values = expected_values(repro, reference) if reference else None
        with workspace_for(plan) as work:
            seen = take_steps(work, executor, values)
            score.failing |= {(str(target), failure.subject) for failure in seen.failures}
            if any(failure.stage in (Stage.INPUT, Stage.COMPILE) for failure in seen.failures):
                continue
            if values and isinstance(executor, Executor) and _compared_values(seen):
                _mutate_values(work, executor, values, seen, score)
            if not tried >= plan.recipe.runs.keys():
                _mutate_filecheck_input(work, seen, score)
            tried |= plan.recipe.runs.keys()
    return score


def _compared_values(seen: Observation) -> bool:
    return bool(seen.ran_on) and not any(
        failure.stage is Stage.EXECUTION
        or (failure.mismatch and failure.mismatch.difference is Difference.COUNT)
        for failure in seen.failures
    )


def _numbers(seen: Observation, stage: Stage) -> set[int | None]:
    return {failure.number for failure in seen.failures if failure.stage is stage}


def _mutate_values(
    work: Workspace, executor: Executor, values: Values, seen: Observation, score: MutationScore
) -> None:
    mutated = (
        replace(
            call,
            results=tuple(map(_perturbed, call.results)),
            updated={n: _perturbed(array) for n, array in call.updated.items()},
        )
        for call in values.calls
    )
    again = run_and_compare(work, executor, replace(values, calls=tuple(mutated)))
    if not _compared_values(again):
        return
    where = "" if work.target.family == "cpu" else f" on {again.ran_on}"
    failing, noticed = ({failure.subject for failure in each.failures} for each in (seen, again))
    for prefix, call in values.labelled():
        for part, array in call.computed.items():
            if array.size and (subject := prefix + part) not in failing:
                complaint = f"{subject} still matches{where} with its largest element off by half"
                score.note((str(work.target), subject), subject in noticed, complaint)


def _perturbed(array: Array) -> Array:
    """One element moved by half of itself, so that a tolerance as large as the values shows."""
    changed = array.copy().reshape(-1)
    if changed.size and array.dtype.kind == "b":
        changed[0] = not changed[0]
    elif changed.size:
        size = np.abs(changed.astype(np.complex128))
        at = int(np.argmax(np.where(np.isfinite(size), size, -1)))
        half = changed[at] // 2 if array.dtype.kind in "iu" else changed[at] / 2
        usable = np.isfinite(size[at]) and half != changed[at]
        changed[at] = half if usable else 1
    return changed.reshape(array.shape)


def _mutate_filecheck_input(work: Workspace, seen: Observation, score: MutationScore) -> None:
    lines = [n for n, command in work.recipe.runs.items() if "FileCheck" in command]
    if not (passing := [n for n in lines if n not in _numbers(seen, Stage.RUN_LINE)]):
        return
    real = work.session.filecheck
    with Session() as session:
        session.filecheck = replace(
            real, command=(sys.executable, "-I", mutating_filecheck.__file__, *real.command)
        )
        noticed = {failure.number for failure in check_run_lines(replace(work, session=session))}
    # A plain lit test stops at the first line that objects.
    for n in passing[:1] if work.repro.plain else passing:
        complaint = f"RUN {n} still passes with every name in FileCheck's input blanked out"
        score.note((str(work.target), f"RUN {n}"), n in noticed, complaint)
