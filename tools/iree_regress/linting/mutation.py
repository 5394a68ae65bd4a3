"""Showing that a repro's checks can fail: spoil what they read, and see them object."""

import sys
from dataclasses import dataclass, field, replace

import numpy as np

from iree_regress.evaluation.comparing import run_and_compare
from iree_regress.evaluation.observing import take_steps, workspace_for
from iree_regress.evaluation.plan import make_plan, ruled_out
from iree_regress.evaluation.run_lines import check_run_lines
from iree_regress.evaluation.session import Session
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.executor import Executor
from iree_regress.linting import spoiler
from iree_regress.reference.oracle import expected_values
from iree_regress.reference.values import Array, Values
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import DEFAULT_TARGETS, Target
from iree_regress.toolchain.toolchain import Toolchain


@dataclass
class Trial:
    """By the check's name."""

    caught: set[str] = field(default_factory=set)
    survived: dict[str, str] = field(default_factory=dict)
    failing: set[str] = field(default_factory=set)
    """Checks that fail with nothing spoiled, which shows as well that they can."""

    def note(self, check: str, objected: bool, complaint: str) -> None:
        if objected:
            self.caught.add(check)
        else:
            self.survived[check] = complaint


def mutate(repro: Repro, toolchain: Toolchain, session: Session) -> Trial:
    """On each default target that has a check which the ones before it did not."""
    trial = Trial()
    seen: set[object] = set()
    for target in map(Target.parse, DEFAULT_TARGETS):
        plan = make_plan(repro, target, toolchain, (), session)
        device = plan.executor()
        reference = plan.recipe.reference if isinstance(device, Executor) else None
        checks: set[object] = {*plan.recipe.runs, *([reference] if reference else [])}
        if checks - seen and not ruled_out(plan):
            values = expected_values(repro, reference) if reference else None
            with workspace_for(plan) as work:
                failing = {failure.subject for failure in take_steps(work, device, values).failures}
                trial.failing |= failing
                if failing & {"INPUT", "compile"}:
                    continue
                seen |= checks
                if (
                    values
                    and isinstance(device, Executor)
                    and not failing & {"run", "result count"}
                ):
                    _spoil_values(work, device, values, failing, trial)
                _spoil_what_filecheck_reads(work, failing, trial)
    return trial


def _spoil_values(
    work: Workspace, device: Executor, values: Values, failing: set[str], trial: Trial
) -> None:
    outputs = {f"result {n}": array for n, array in enumerate(values.results)}
    outputs |= {f"argument {n}": array for n, array in values.updated.items()}
    spoiled = replace(
        values,
        results=tuple(map(_perturbed, values.results)),
        updated={n: _perturbed(array) for n, array in values.updated.items()},
    )
    noticed = {failure.subject for failure in run_and_compare(work, device, spoiled).failures}
    for subject, array in outputs.items():
        if array.size and subject not in failing:
            complaint = f"{subject} still matches with its largest element off by half"
            trial.note(subject, subject in noticed, complaint)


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


def _spoil_what_filecheck_reads(work: Workspace, failing: set[str], trial: Trial) -> None:
    lines = [f"RUN {n}" for n, command in work.recipe.runs.items() if "FileCheck" in command]
    if not (judged := [subject for subject in lines if subject not in failing]):
        return
    real = work.session.filecheck
    with Session() as session:
        session.filecheck = replace(
            real, command=(sys.executable, "-I", spoiler.__file__, *real.command)
        )
        noticed = {failure.subject for failure in check_run_lines(replace(work, session=session))}
    # A plain lit test stops at the first line that objects.
    for subject in judged[:1] if work.repro.plain else judged:
        complaint = f"{subject} still passes with every name in FileCheck's input blanked out"
        trial.note(subject, subject in noticed, complaint)
