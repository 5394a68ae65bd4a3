"""evaluate(repro, target, toolchain) -> Result: the one path that every command takes."""

import shutil
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from iree_regress.evaluation import cache
from iree_regress.evaluation.compile import compile_program
from iree_regress.evaluation.limits import check_limits
from iree_regress.evaluation.program_input import (
    leased_packages,
    produce_input,
    why_not_installable,
)
from iree_regress.evaluation.result import Failure, Outcome, Result
from iree_regress.evaluation.run_lines import check_run_lines
from iree_regress.evaluation.session import Session
from iree_regress.evaluation.verdict import judge
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.devices import Device, NoDevice, find_device
from iree_regress.failures import diagnosis
from iree_regress.reference.installed_torch import torch_version
from iree_regress.repro.conditions import Context
from iree_regress.repro.recipe import Recipe, recipe_for
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of
from iree_regress.system.process import command_line
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.targets import NO_TARGET, Target
from iree_regress.toolchain.toolchain import Toolchain

# What needs numpy is imported late: lit tests and cached results do without it.
if TYPE_CHECKING:
    from iree_regress.reference.values import Values


@dataclass(frozen=True)
class Plan:
    """An evaluation with its chip and directives settled, before anything is compiled."""

    repro: Repro
    requested: Target
    target: Target
    toolchain: Toolchain
    flags: tuple[str, ...]
    recipe: Recipe
    session: Session

    def result(self, outcome: Outcome) -> Result:
        version = self.toolchain.version
        return Result(
            self.repro.id,
            str(self.target),
            str(self.requested),
            version.name,
            self.flags,
            outcome,
            xfail=self.recipe.xfail,
            recordable=version.published,
        )

    def workspace(self, programs: Programs, folder: Path, packages: Path | None) -> Workspace:
        settled = (self.repro, self.recipe, self.target, self.toolchain)
        return Workspace(*settled, programs, self.flags, self.session, folder, packages)

    def skipped(self, reason: str, *, by_machine: bool = False) -> Result:
        result = replace(self.result(Outcome.UNSUPPORTED), skip=reason, diagnosis=reason)
        return replace(result, recordable=False) if by_machine else result


def evaluate(
    repro: Repro,
    target: Target,
    toolchain: Toolchain,
    flags: Sequence[str] = (),
    session: Session | None = None,
    *,
    fresh: bool = False,
) -> Result:
    """Compile, check, run and compare. A broken set-up is raised as a Fault, never an outcome.

    `fresh` passes the result cache by for this one call.
    """
    if session is None:
        with Session() as own:
            return evaluate(repro, target, toolchain, flags, own, fresh=fresh)
    try:
        plan = make_plan(repro, target, toolchain, flags, session)
        if session.devices.requires(plan.target):  # A skip must not hide that there is none.
            find_device(plan.target, toolchain, session)
        return ruled_out(plan) or _recalled_or_measured(plan, fresh)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise Fault(f"{repro.id}: {error.strerror or error}{place}") from None


def make_plan(
    repro: Repro, requested: Target, toolchain: Toolchain, flags: Sequence[str], session: Session
) -> Plan:
    if repro.plain:
        requested, flags = NO_TARGET, ()
    target = requested.on(toolchain)
    recipe = recipe_for(repro, Context(target, toolchain.version, session.features))
    if named := target.chip_named_in([*recipe.flags, *flags]):
        target = named
        recipe = recipe_for(repro, Context(target, toolchain.version, session.features))
    return Plan(repro, requested, target, toolchain, tuple(flags), recipe, session)


def ruled_out(plan: Plan) -> Result | None:
    recipe = plan.recipe
    if plan.repro.passed_over:
        return plan.skipped(plan.repro.passed_over)
    if recipe.families and plan.target.family not in recipe.families:
        return plan.skipped(f"TARGETS: {', '.join(recipe.families)}")
    if plan.requested.chip not in ("", plan.target.chip):
        return plan.skipped(f"its flags name {plan.target}")
    if reason := plan.target.missing_from(plan.toolchain):
        return plan.skipped(reason)
    if recipe.excluded:
        return plan.skipped(recipe.excluded, by_machine=recipe.excluded_by_machine)
    return None


def _recalled_or_measured(plan: Plan, fresh: bool) -> Result:
    session = plan.session
    device = find_device(plan.target, plan.toolchain, session)
    if plan.toolchain.identity is None:
        return _measure(plan, device)
    key = digest_of(
        cache.package_digest(),
        cache.repro_state(plan.repro, plan.flags),
        (plan.requested, plan.target, plan.flags, plan.toolchain.identity, device),
        (session.filecheck.identity if plan.recipe.runs else "", sorted(session.features)),
        torch_version() if plan.recipe.reference else "",
    )
    if session.use_cache and not fresh and (recalled := cache.recall(key)):
        return recalled
    result = _measure(plan, device)
    timed_out = result.outcome is Outcome.HANG or "timed out" in result.diagnosis
    if timed_out or plan.repro.edited or (result.skip and not result.recordable):
        cache.forget(key)
    else:
        cache.remember(key, result)
    return result


def _measure(plan: Plan, device: Device | NoDevice) -> Result:
    recipe, session = plan.recipe, plan.session
    values = None
    if recipe.reference and isinstance(device, Device):
        values = _values(plan, recipe.reference)
    with ExitStack() as stack:
        programs = stack.enter_context(plan.toolchain.open())
        if not plan.repro.plain and (
            lack := plan.target.missing_from_build(programs, recipe.devices)
        ):
            return _lacking_target(plan, lack)
        packages = None
        if recipe.packages:
            if reason := why_not_installable(recipe.packages, session):
                return plan.skipped(f"its frontend cannot be installed: {reason}", by_machine=True)
            packages = stack.enter_context(leased_packages(recipe.packages))
        started = time.monotonic()
        folder = Path(tempfile.mkdtemp(prefix="iree-regress-"))
        cleanup = stack.enter_context(ExitStack())
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        work = plan.workspace(programs, folder, packages)
        result = _conclude(plan, work, device, find_failures(work, device, values))
        _check_disk(folder)
        if result.outcome is not Outcome.PASS and session.keep_failures:
            cleanup.pop_all()
            result = replace(result, kept=str(folder))
        return replace(result, seconds=round(time.monotonic() - started, 3))


def _lacking_target(plan: Plan, reason: str) -> Result:
    """No skip on a newer release, where a renamed flag would hide a whole target's results."""
    version = plan.toolchain.version
    is_newer = version.published and version > RELEASES[-1]
    return replace(plan.skipped(reason), skip="" if is_newer else reason)


def find_failures(
    work: Workspace, device: Device | NoDevice, values: "Values | None"
) -> list[Failure]:
    """Every step of one evaluation, in the workspace's folder."""
    if work.repro.plain:
        return check_run_lines(work)
    stopped = (produce_input(work) if work.recipe.input else None) or compile_program(work)
    if stopped and not any(expected.matches(stopped) for expected in work.recipe.expectations):
        return [stopped]
    failures = [stopped] if stopped else []
    failures += check_limits(work, compiled=not stopped)
    failures += check_run_lines(work)
    if not stopped and isinstance(device, Device):
        from iree_regress.evaluation.execute import load_module, run_and_compare

        if values:
            failures += run_and_compare(work, device, values)
        elif work.recipe.run_flags or _concerns_run_time(work.recipe):
            failures += load_module(work, device)
    return failures


def _values(plan: Plan, reference: Path) -> "Values":
    from iree_regress.reference.oracle import expected_values

    session = plan.session
    return session.once(
        ("values", cache.repro_state(plan.repro, ()), reference),
        lambda: expected_values(plan.repro, reference, use_cache=session.use_cache),
    )


def _concerns_run_time(recipe: Recipe) -> bool:
    return any(s.outcome.needs_device for s in (*recipe.bugs.values(), *recipe.expectations))


def _conclude(
    plan: Plan, work: Workspace, device: Device | NoDevice, found: list[Failure]
) -> Result:
    recipe = plan.recipe
    absent = device.reason if isinstance(device, NoDevice) and not plan.repro.plain else ""
    verdict = judge(recipe, found, has_bug_lines=bool(plan.repro.named("BUG")), ran=not absent)
    text = diagnosis.compose(*(failure.diagnosis for failure in verdict.failures))
    met = next((failure.diagnosis.partition("\n")[0] for failure in found), "")
    subjects = {failure.subject for failure in found}
    commands = [failure.command for failure in verdict.failures[:1]]
    if commands and not plan.repro.plain and not subjects & {"compile", "INPUT"}:
        commands.insert(0, command_line(work.bare_compile()))
    return replace(
        plan.result(verdict.outcome),
        reproduced=verdict.reproduced,
        ran=bool(recipe.reference) and not absent and not subjects & {"INPUT", "compile", "run"},
        diagnosis=text or (f"as expected: {met}" if met else ""),
        metrics=work.metrics,
        failing=tuple(failure.subject for failure in verdict.failures if not failure.refused),
        signature=diagnosis.signature(_headline(verdict.failures[0])) if text else "",
        bugs=verdict.bugs,
        skip=_unknown_extra_flag(work) if verdict.outcome is Outcome.UNSUPPORTED else "",
        not_run=absent,
        needs_device=bool(absent) and _concerns_run_time(recipe),
        commands=tuple(filter(None, commands)),
    )


def _headline(failure: Failure) -> str:
    """Which wrong element is the worst differs between machines."""
    return failure.diagnosis.partition("; the worst")[0]


def _unknown_extra_flag(work: Workspace) -> str:
    if work.repro.plain:
        return ""
    own = work.target.compile_flags(work.programs, work.recipe.devices, work.extra_flags)
    unknown = (f for f in work.extra_flags if f in own and work.programs.complaint_about(f))
    return next((f"this IREE does not take {flag}" for flag in unknown), "")


def _check_disk(folder: Path) -> None:
    """On a full disk, programs fail in more ways than their messages tell."""
    if shutil.disk_usage(folder).free < 1 << 20:
        raise Fault(f"no space is left on the disk of {folder.parent}; TMPDIR names another folder")
