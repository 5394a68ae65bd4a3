"""From what was observed to one outcome, in the light of BUG and EXPECT lines."""

from dataclasses import replace

from iree_regress.evaluation.observation import Observation
from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Failure, Outcome, Stage, bounded
from iree_regress.repro.patterns import bugs_shown, is_quoted
from iree_regress.repro.recipe import Recipe
from iree_regress.repro.respellings import FILE_NAME
from iree_regress.toolchain.releases import RELEASES

_RANK = list(Outcome)


def judge(plan: Plan, seen: Observation) -> Result:
    if seen.uninstallable:
        reason = f"its frontend cannot be installed: {seen.uninstallable}"
        return plan.skipped(reason, by_machine=True)
    if seen.lacking:
        # No skip on a newer release, where a renamed flag would hide a whole target's results.
        version = plan.toolchain.version
        is_newer = version.published and version > RELEASES[-1]
        return replace(plan.skipped(seen.lacking), skip="" if is_newer else seen.lacking)
    recipe = plan.recipe
    failures = recipe.unexpected(seen.failures, ran=not seen.not_run)
    bugs = tuple(sorted({n for failure in failures for n in bugs_shown(recipe.bugs, failure)}))
    failures = sorted((_claimed(recipe, failure) for failure in failures), key=_rank)
    outcome = Outcome.PASS
    if failures:
        outcome = Outcome.UNSUPPORTED if failures[0].refused else failures[0].outcome
    met = f"as expected: {seen.failures[0].headline}" if seen.failures else ""
    refused_flag = seen.unknown_flag if outcome is Outcome.UNSUPPORTED else ""
    return replace(
        plan.result(outcome),
        reproduced=bool(bugs) if plan.repro.named("BUG") else outcome.is_failure,
        ran_on=seen.ran_on,
        diagnosis=bounded("\n".join(failure.diagnosis for failure in failures)) or met,
        metrics=seen.metrics,
        seconds=seen.seconds,
        cached=seen.cached,
        failures=tuple(failures),
        bugs=bugs,
        skip=refused_flag and f"this IREE does not take {refused_flag}",
        not_run=seen.not_run,
        needs_device=bool(seen.not_run) and recipe.concerns_run_time,
        commands=_commands(recipe, seen, failures[0]) if failures else (),
        kept=seen.kept,
    )


def _claimed(recipe: Recipe, failure: Failure) -> Failure:
    """A refusal that a BUG line describes is the bug."""
    failure = replace(failure, quoted=is_quoted(recipe.bugs.values(), failure))
    return replace(failure, refused=False, described=True) if recipe.describes(failure) else failure


def _rank(failure: Failure) -> int:
    # A refused compile is the only failure there is; any other refusal must not hide one.
    return len(_RANK) if failure.refused else _RANK.index(failure.outcome)


def _commands(recipe: Recipe, seen: Observation, failure: Failure) -> tuple[str, ...]:
    after_compile = failure.stage not in (Stage.INPUT, Stage.COMPILE)
    commands = list(filter(None, [seen.compile_command * after_compile, failure.command]))
    if commands and recipe.respellings:
        names = "; ".join(" ".join(each.name.split()) for each in recipe.respellings)
        commands.insert(0, f"# respelled/ holds the repro as {FILE_NAME} changes it: {names}")
    return tuple(commands)
