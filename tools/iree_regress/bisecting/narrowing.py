"""Narrowing one change through the versions that lie inside it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from iree_regress.bisecting.findings import Change, Point
from iree_regress.bisecting.prober import Prober
from iree_regress.bisecting.search import Bracket, narrowing
from iree_regress.bisecting.verdict import Verdict
from iree_regress.system.progress import notice

OUT_OF_TIME = "The time ran out before the range was narrower."
# Each try is a download, and IREE's old packages have all expired.
PATIENCE = 16

Item = TypeVar("Item")


class Unreachable(Exception):
    """A stage's source stopped answering. The search keeps what it has."""


def narrowed(
    prober: Prober,
    change: Change,
    inside: Sequence[Item],
    probe: Callable[[Item], Point],
    stage: str,
    *,
    latest: bool = False,
) -> Change | None:
    """The narrowest change that the candidates show, confirmed; None if a side of it is flaky."""
    points = {0: change.before, len(inside) + 1: change.after}
    bracket = Bracket(0, len(inside) + 1)
    probed: list[Point] = []

    def verdict_at(position: int) -> Verdict:
        bad = points[bracket.after if change.kind == "broke" else bracket.before]
        probed.append(probe(inside[position - 1]).beside(bad))
        points[position] = probed[-1]
        return probed[-1].verdict

    steps = narrowing(bracket, change.before.verdict, verdict_at, latest=latest)
    limit = ""
    while bracket.untried and not (limit := _reason_to_stop(prober, probed, stage)):
        try:
            bracket = next(steps)
        except Unreachable as error:
            limit = f"{stage} could not be searched to the end: {error}"
            break
        left = bracket.untried if latest else bracket.steps_left
        announce(f"{stage} on {change.target}", probed[-1], left)
    untestable = [points[position] for position in bracket.untestable]
    if bracket.after - bracket.before > len(inside):
        untestable = list({p.name: p for p in (*change.untestable, *untestable)}.values())
    sides = points[bracket.before], points[bracket.after]
    if not (found := prober.confirmed(change.target, *sides, untestable)):
        return None
    found = replace(found, limits=change.limits)
    return found.limited(limit) if limit else found


def announce(stage: str, point: Point, steps_left: int | None = None) -> None:
    why = f" ({point.reason})" if point.verdict is Verdict.UNTESTABLE else ""
    left = "" if steps_left is None else f"; steps left: {'about ' * (steps_left > 1)}{steps_left}"
    state = f"is {point.verdict}{why}" if point.figure is None else f"has {point.reason}"
    notice(f"{stage}: {point.name} {state}{left}")


def _reason_to_stop(prober: Prober, probed: Sequence[Point], stage: str) -> str:
    if prober.out_of_time:
        return OUT_OF_TIME
    if len(probed) >= PATIENCE and not any(point.result for point in probed[-PATIENCE:]):
        return f"{stage} were given up, since {PATIENCE} in a row could not be fetched."
    return ""
