"""Which targets a probe or a search is about, and what it looks for on each."""

from collections.abc import Sequence

from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome
from iree_regress.repro.conditions import Context
from iree_regress.repro.recipe import recipe_for
from iree_regress.repro.repro import Repro
from iree_regress.running.jobs import applies
from iree_regress.system.faults import Fault
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.targets import DEFAULT_TARGETS, FAMILIES, NO_TARGET, Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version


def targets_for(repro: Repro, named: Sequence[str]) -> list[Target]:
    targets = list(dict.fromkeys(map(Target.parse, named or DEFAULT_TARGETS)))
    if repro.plain:
        return [NO_TARGET]
    if not (fitting := [target for target in targets if applies(repro, target)]):
        listed = " and ".join(map(str, targets))
        raise Fault(f"nothing to evaluate: the TARGETS line of {repro.path} rules out {listed}")
    return fitting


def why_lacking(target: Target, toolchain: Toolchain) -> str:
    """Why this toolchain can compile no program for this target; empty if it can."""
    if target == NO_TARGET:
        return ""
    if why := target.on(toolchain).missing_from(toolchain):
        return why
    with toolchain.open() as programs:
        return target.missing_from_build(programs, 1)


def with_a_bug_line(repro: Repro, targets: Sequence[Target], session: Session) -> list[Target]:
    """The targets where a BUG line can match; all of them if there is no such target."""

    def can_reproduce(target: Target) -> bool:
        chips = ["", *FAMILIES[target.family].chips] if target.family in FAMILIES else [""]
        return any(
            recipe_for(repro, Context(Target(target.family, chip), version, session.features)).bugs
            for chip in chips
            for version in (*RELEASES, Version.of("a later build"))
        )

    return list(filter(can_reproduce, targets)) or list(targets)


def fixed_chip(
    repro: Repro, target: Target, newest: Toolchain, flags: Sequence[str], session: Session
) -> Target:
    """The chip of the newest end. A change of chip must not pass for a change of IREE."""
    plan = make_plan(repro, target, newest, flags, session)
    return target if target.chip and not repro.plain else plan.target


def failures_on(
    repro: Repro,
    targets: Sequence[Target],
    toolchain: Toolchain,
    flags: Sequence[str],
    session: Session,
) -> dict[str, Result]:
    """The examples that --like names, by target family."""
    results = {t.family: evaluate(repro, t, toolchain, flags, session) for t in targets}
    failures = {f: r for f, r in results.items() if r.outcome is not Outcome.PASS and not r.skip}
    if not failures:
        listed = " or ".join(map(str, targets))
        raise Fault(f"--like {toolchain.spec}: {repro.id} does not fail there on {listed}")
    return failures
