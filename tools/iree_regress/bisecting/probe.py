"""One verdict on one toolchain, for `git bisect run`."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from iree_regress.bisecting.verdict import Verdict, overall, reason, verdict_of
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.failures.failure import Outcome
from iree_regress.records.result_json import result_to_json
from iree_regress.records.results_file import FORMAT
from iree_regress.repro.recipe import Recipe
from iree_regress.repro.repro import Repro
from iree_regress.running.jobs import check_flags, with_absolute_path
from iree_regress.running.targets import failures_on, targets_for, why_lacking
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain


@dataclass(frozen=True, kw_only=True)
class Query:
    """The options that `probe` and `bisect` share: what is evaluated, and what counts as bad."""

    targets: Sequence[str] = ()
    flags: Sequence[str] = ()
    devices: Sequence[str] = ()
    required: Sequence[str] = ()
    like: str | None = None
    no_cache: bool = False

    def session(self, targets: Sequence[Target]) -> Session:
        devices = DeviceChoice.parse(self.devices, self.required, targets)
        return Session(use_cache=not self.no_cache, devices=devices)

    def examples(
        self, repro: Repro, targets: Sequence[Target], flags: Sequence[str], session: Session
    ) -> tuple[list[Target], dict[str, Result]]:
        """The targets to go on with, and by family the failure that --like names there."""
        if not self.like:
            return list(targets), {}
        likes = failures_on(repro, targets, select_toolchain(self.like), flags, session)
        return [target for target in targets if target.family in likes], likes


@dataclass(frozen=True)
class Probed:
    verdict: Verdict
    results: list[Result]
    lines: list[str]
    """One for each result."""

    def to_json(self) -> dict[str, Any]:
        results = list(map(result_to_json, self.results))
        return {"format": FORMAT, "verdict": self.verdict, "results": results}


def probe(repro: Repro, toolchain: Toolchain, query: Query) -> Probed:
    """A default target that lacks its back end or its device has no say, if the targets that
    passed have checked all that it would."""
    targets = targets_for(repro, query.targets)
    flags = tuple(map(with_absolute_path, query.flags))
    check_flags(flags, [toolchain])
    with query.session(targets) as session:
        targets, likes = query.examples(repro, targets, flags, session)
        results = {t: evaluate(repro, t, toolchain, flags, session) for t in targets}
        recipes = {t: make_plan(repro, t, toolchain, flags, session).recipe for t in targets}
    verdicts = {t: verdict_of(result, likes.get(t.family)) for t, result in results.items()}
    good = [target for target in targets if verdicts[target] is Verdict.GOOD]
    covered = {check for target in good for check in _checks(recipes[target])}
    counted, lines = [], []
    for target, result in results.items():
        verdict = verdicts[target]
        lacks_means = result.outcome is Outcome.PASS or why_lacking(target, toolchain)
        is_default = verdict is Verdict.UNTESTABLE and not query.targets
        if good and is_default and lacks_means and _checks(recipes[target]) <= covered:
            word = "left out"
        else:
            word = verdict
            counted.append(verdict)
        lines.append(
            f"{repro.id} [{result.target} {result.iree}] {word}: {reason(result, verdict)}"
        )
    return Probed(overall(counted), list(results.values()), lines)


def _checks(recipe: Recipe) -> set[Hashable]:
    """The directives through which the bug can show on a target."""
    checks: set[Hashable] = {("BUG", number) for number in recipe.bugs}
    if not recipe.bugs or any(bug.outcome is Outcome.CHECK for bug in recipe.bugs.values()):
        checks |= {*recipe.runs, *recipe.limits}
    return checks
