"""The searches, as pure functions over positions in a line of versions, oldest first."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from iree_regress.bisecting.verdict import Verdict

Probe = Callable[[int], Verdict]


@dataclass(frozen=True)
class Bracket:
    """Two positions that were both probed, one good and one bad, with neither between them."""

    before: int
    after: int
    untestable: tuple[int, ...] = ()

    @property
    def untried(self) -> int:
        return self.after - self.before - 1 - len(self.untestable)

    @property
    def steps_left(self) -> int:
        """If all that is left is testable."""
        return self.untried.bit_length()


def every_bracket(verdicts: Sequence[Verdict]) -> list[Bracket]:
    testable = [n for n, verdict in enumerate(verdicts) if verdict is not Verdict.UNTESTABLE]
    return [
        Bracket(before, after, tuple(range(before + 1, after)))
        for before, after in itertools.pairwise(testable)
        if verdicts[before] is not verdicts[after]
    ]


def differing_ends(count: int, probe: Probe) -> Bracket | None:
    """The outermost testable positions, unless they agree."""

    def first_testable(positions: range) -> tuple[int, Verdict] | None:
        probed = ((position, probe(position)) for position in positions)
        return next((pair for pair in probed if pair[1] is not Verdict.UNTESTABLE), None)

    oldest = first_testable(range(count))
    newest = oldest and first_testable(range(count - 1, oldest[0], -1))
    if not oldest or not newest or oldest[1] is newest[1]:
        return None
    return Bracket(oldest[0], newest[0])


def narrowing(
    bracket: Bracket, old: Verdict, probe: Probe, *, latest: bool = False
) -> Iterator[Bracket]:
    """The bracket after each probe, so that a search may stop early with what it has.

    `old` is the verdict at `bracket.before`. Halving finds any one of several changes; `latest`
    walks back from the newer end, and so finds the last.
    """
    while bracket.untried:
        before, after, skipped = bracket.before, bracket.after, bracket.untestable
        position = after - 1 - len(skipped) if latest else _next_position(bracket)
        verdict = probe(position)
        if verdict is Verdict.UNTESTABLE:
            skipped = tuple(sorted((*skipped, position)))
        elif verdict is old:
            before = position
        else:
            after = position
        bracket = Bracket(before, after, tuple(n for n in skipped if before < n < after))
        yield bracket


def _next_position(bracket: Bracket) -> int:
    """The middle of a stretch that is untried. Untestable versions come in runs, so the
    stretches at the two ends go first."""
    tried = (bracket.before, *bracket.untestable, bracket.after)
    low, high = max(
        (gap for gap in itertools.pairwise(tried) if gap[1] - gap[0] > 1),
        key=lambda gap: (gap[0] == bracket.before or gap[1] == bracket.after, gap[1] - gap[0]),
    )
    return (low + high) // 2
