"""The steps of one evaluation, in a folder of its own."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from iree_regress.evaluation.command_reads import command_reads, linked_objects
from iree_regress.evaluation.compile import compile_program
from iree_regress.evaluation.limits import check_instructions, check_limits
from iree_regress.evaluation.observation import Observation
from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.program_input import produce_input, why_not_installable
from iree_regress.evaluation.run_lines import check_run_lines
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.executor import Executor, NotRun
from iree_regress.failures.failure import Failure
from iree_regress.system.faults import Fault
from iree_regress.system.process import command_line
from iree_regress.system.reads import Reads
from iree_regress.toolchain.packages import leased_packages

# What needs numpy is imported late: lit tests and cached results do without it.
if TYPE_CHECKING:
    from iree_regress.reference.values import Values


def observe(plan: Plan, executor: Executor | NotRun, values: "Values | None" = None) -> Observation:
    recipe = plan.recipe
    if not values and recipe.reference and isinstance(executor, Executor):
        values = reference_values(plan, recipe.reference)
    commands = [*filter(None, [recipe.input]), *recipe.runs.values()]
    reads = command_reads(plan.repro, commands, (*recipe.flags, *recipe.run_flags, *plan.flags))
    reads |= linked_objects(plan.repro) | (values.reads if values else Reads())
    with plan.toolchain.open() as programs:
        if not plan.repro.plain and (
            lack := plan.target.missing_from_build(programs, recipe.devices)
        ):
            return Observation(lacking=lack)
        if recipe.packages and (reason := why_not_installable(recipe.packages, plan.session)):
            return Observation(uninstallable=reason)
        with workspace_for(plan) as work:
            started = time.monotonic()
            seen = take_steps(work, executor, values)
            _check_disk(work.folder)
            if work.python_reads.exists():
                reads |= Reads.from_log(work.python_reads) | Reads.of_variable("PYTHONPATH")
            fails = bool(recipe.unexpected(seen.failures, ran=not seen.not_run))
            work.kept = fails and plan.session.keep_failures
            return replace(
                seen,
                metrics=work.metrics,
                reads=reads,
                unknown_flag=_unknown_extra_flag(work, seen),
                seconds=round(time.monotonic() - started, 3),
                kept=str(work.folder) if work.kept else "",
            )


@contextmanager
def workspace_for(plan: Plan) -> Iterator[Workspace]:
    """Its folder is deleted afterwards, unless it is marked as kept."""
    pins = plan.recipe.packages
    with ExitStack() as stack:
        programs = stack.enter_context(plan.toolchain.open())
        packages = stack.enter_context(leased_packages(pins)) if pins else None
        work = Workspace.of(
            plan, programs, Path(tempfile.mkdtemp(prefix="iree-regress-")), packages
        )
        try:
            yield work
        finally:
            if not work.kept:
                shutil.rmtree(work.folder, ignore_errors=True)


def build_module(work: Workspace) -> Failure | None:
    return (produce_input(work) if work.recipe.input else None) or compile_program(work)


def take_steps(
    work: Workspace, executor: Executor | NotRun, values: "Values | None"
) -> Observation:
    """All of them, so that one failure does not hide another."""
    if work.repro.plain:
        return Observation(tuple(check_run_lines(work)))
    recipe = work.recipe
    seen = Observation(not_run=executor.reason if isinstance(executor, NotRun) else "")
    stopped = build_module(work)
    if stopped and not recipe.expects(stopped):
        return replace(seen, failures=(stopped,))
    failures = [stopped] if stopped else []
    failures += check_limits(work, compiled=not stopped)
    failures += check_run_lines(work)
    is_wanted = values or recipe.run_flags or recipe.concerns_run_time
    if is_wanted and not stopped and isinstance(executor, Executor):
        from iree_regress.evaluation.comparing import load_module, run_and_compare

        seen = run_and_compare(work, executor, values) if values else load_module(work, executor)
    if not stopped:
        failures += check_instructions(work, executor, values, seen)
    return replace(
        seen,
        failures=(*failures, *seen.failures),
        compile_command="" if stopped else command_line(work.bare_compile()),
    )


def reference_values(plan: Plan, reference: Path) -> "Values":
    from iree_regress.reference.oracle import expected_values

    def find() -> "Values":
        return expected_values(plan.repro, reference, use_cache=plan.session.use_cache)

    values = plan.session.once(("values", plan.repro.path, reference), find)
    return find() if values.reads.first_change() else values


def _unknown_extra_flag(work: Workspace, seen: Observation) -> str:
    if work.repro.plain or not any(failure.refused for failure in seen.failures):
        return ""
    own = work.target.compile_flags(work.programs, work.recipe.devices, work.extra_flags)
    return next((f for f in work.extra_flags if f in own and work.programs.complaint_about(f)), "")


def _check_disk(folder: Path) -> None:
    """On a full disk, programs fail in more ways than their messages tell."""
    if shutil.disk_usage(folder).free < 1 << 20:
        raise Fault(f"no space is left on the disk of {folder.parent}; TMPDIR names another folder")
