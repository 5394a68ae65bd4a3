"""From the failures that were found to one outcome, in the light of BUG and EXPECT lines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from iree_regress.evaluation.result import Failure, Outcome
from iree_regress.repro.recipe import Recipe

_RANK = list(Outcome)


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    failures: tuple[Failure, ...]
    """Those that count, the one behind the outcome first."""
    bugs: tuple[int, ...]
    reproduced: bool


def judge(recipe: Recipe, found: Sequence[Failure], *, has_bug_lines: bool, ran: bool) -> Verdict:
    """`ran` is false where there was no device, so that nothing is known of run-time failures."""
    failures = [f for f in found if not any(e.matches(f) for e in recipe.expectations)]
    if not failures:
        failures = [
            Failure(Outcome.CHECK, "EXPECT", f"EXPECT: this should have failed with {expectation}")
            for expectation in recipe.expectations
            if not any(map(expectation.matches, found))
            and (ran or not expectation.outcome.needs_device)
        ][:1]
    bugs = tuple(n for n, bug in recipe.bugs.items() if any(map(bug.matches, failures)))
    failures = [
        replace(f, refused=False) if any(bug.matches(f) for bug in recipe.bugs.values()) else f
        for f in failures
    ]
    failures.sort(key=_rank)
    if not failures:
        return Verdict(Outcome.PASS, (), (), False)
    outcome = Outcome.UNSUPPORTED if failures[0].refused else failures[0].outcome
    reproduced = bool(bugs) if has_bug_lines else outcome.is_failure
    return Verdict(outcome, tuple(failures), bugs, reproduced)


def _rank(failure: Failure) -> int:
    # A refused compile is the only failure there is; any other refusal must not hide one.
    return len(_RANK) if failure.refused else _RANK.index(failure.outcome)
