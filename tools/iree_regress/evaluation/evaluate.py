"""evaluate(repro, target, toolchain) -> Result: the one path that every command takes."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from iree_regress.evaluation import cache
from iree_regress.evaluation.judging import judge
from iree_regress.evaluation.observation import Observation
from iree_regress.evaluation.observing import observe
from iree_regress.evaluation.plan import Plan, make_plan, ruled_out
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.execution.executor import NotRun
from iree_regress.failures.failure import Failure
from iree_regress.reference.installed_torch import torch_version
from iree_regress.repro.patterns import bugs_shown
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

if TYPE_CHECKING:
    from iree_regress.reference.values import Values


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
            plan.executor()
        if skipped := ruled_out(plan):
            return skipped
        observation = _recalled_or_observed(plan, fresh)
        session.note_reads(repro.path, observation.reads)
        return judge(plan, observation)
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise Fault(f"{repro.id}: {error.strerror or error}{place}") from None


def evaluate_uncached(plan: Plan, values: "Values | None" = None) -> Result:
    """The cache is neither read nor written. `values` take the place of a reference."""
    return ruled_out(plan) or judge(plan, observe(plan, plan.executor(), values))


def _recalled_or_observed(plan: Plan, fresh: bool) -> Observation:
    session, executor = plan.session, plan.executor()
    if plan.toolchain.identity is None:
        return observe(plan, executor)
    key = digest_of(
        cache.package_digest(),
        (cache.repro_state(plan.repro), sys.executable),
        (plan.requested, plan.target, plan.flags, plan.toolchain.identity),
        session.counts_dispatches,
        executor.reason if isinstance(executor, NotRun) else executor.identity,
        (session.filecheck.identity if plan.recipe.runs else "", sorted(session.features)),
        torch_version() if plan.recipe.reference else "",
    )
    if session.use_cache and not fresh and (recalled := cache.recall(key)):
        return recalled
    observation = observe(plan, executor)
    if _may_be_cached(plan, observation):
        cache.remember(key, observation)
    else:
        cache.forget(key)
    return observation


def _may_be_cached(plan: Plan, seen: Observation) -> bool:
    """A time-out may be the machine's doing, unless it is in the pass that a BUG line names."""

    def is_named(hang: Failure) -> bool:
        named = {n: bug for n, bug in plan.recipe.bugs.items() if hang.failing_pass in bug.pattern}
        return bool(hang.failing_pass and bugs_shown(named, hang))

    is_settled = all(is_named(failure) for failure in seen.failures if failure.timeout)
    return is_settled and not (seen.uninstallable or plan.repro.edited) and seen.reads.are_current()
