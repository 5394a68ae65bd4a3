"""Showing that a repro's checks can fail: mutate what they read, and see them object."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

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
from iree_regress.linting.other_programs import OtherPrograms
from iree_regress.reference.oracle import expected_values
from iree_regress.reference.values import Array, Values
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import DEFAULT_TARGETS, Target

Check = tuple[str, str]
"""A target, and a subject such as `result 0`."""


@dataclass
class MutationScore:
    caught: set[Check] = field(default_factory=set)
    survived: set[str] = field(default_factory=set)
    """A complaint for each."""
    failing: set[Check] = field(default_factory=set)
    """Checks that fail with nothing mutated, which shows as well that they can."""
    met_other_programs: bool = False
    filechecks_that_object: int = 0
    """RUN lines that reject the IR of other programs, or that already fail. One is enough: another
    may only forbid something."""

    @property
    def filecheck_can_fail(self) -> bool:
        return bool(self.filechecks_that_object) and not self.survived

    def note(self, check: Check, objected: bool, complaint: str) -> None:
        if objected:
            self.caught.add(check)
        else:
            self.survived.add(complaint)


def mutate(repro: Repro, others: OtherPrograms) -> MutationScore:
    """Values on each default target that can be executed, and each RUN line on the first it has."""
    score = MutationScore()
    tried: set[int] = set()
    for target in map(Target.parse, DEFAULT_TARGETS):
        plan = make_plan(repro, target, others.toolchain, (), others.session)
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
            if any("FileCheck" in line for n, line in plan.recipe.runs.items() if n not in tried):
                _mutate_filecheck_input(work, seen, others.dumps(target, but=repro), score)
            tried |= plan.recipe.runs.keys()
    if score.met_other_programs and not score.filechecks_that_object:
        score.survived.add(
            "its CHECK lines also accept the IR of unrelated repros: "
            "check something that only this program has"
        )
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


def _mutate_filecheck_input(
    work: Workspace, seen: Observation, others: Sequence[Path], score: MutationScore
) -> None:
    lines = [n for n, command in work.recipe.runs.items() if "FileCheck" in command]
    passing = [n for n in lines if n not in _numbers(seen, Stage.RUN_LINE)]
    score.filechecks_that_object += len(lines) - len(passing)
    if not passing:
        return
    noticed = _lines_that_object(work, ())
    # A plain lit test stops at the first line that objects.
    for n in passing[:1] if work.repro.plain else passing:
        complaint = f"RUN {n} still passes with every name in FileCheck's input blanked out"
        score.note((str(work.target), f"RUN {n}"), n in noticed, complaint)
    if others:
        score.filechecks_that_object += len(_lines_that_object(work, others).intersection(passing))
        score.met_other_programs = True


def _lines_that_object(work: Workspace, others: Sequence[Path]) -> set[int | None]:
    real = work.session.filecheck
    stand_in = (sys.executable, "-I", mutating_filecheck.__file__, json.dumps([*map(str, others)]))
    with Session() as session:
        session.filecheck = replace(real, command=(*stand_in, *real.command))
        return {failure.number for failure in check_run_lines(replace(work, session=session))}
