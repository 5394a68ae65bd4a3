"""Narrowing one change through the versions that lie inside it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from iree_regress.bisecting.findings import Change, Point
from iree_regress.bisecting.prober import Prober
from iree_regress.bisecting.search import Boundary, narrowing
from iree_regress.bisecting.verdict import Verdict
from iree_regress.system.progress import notice

OUT_OF_TIME = "The time ran out before the range was narrower."
# Each try is a download, and IREE's old packages have all expired.
PATIENCE = 16

Candidate = TypeVar("Candidate")


class Unreachable(Exception):
    """A stage's source stopped answering. The search keeps what it has."""


def narrowed(
    prober: Prober,
    change: Change,
    inside: Sequence[Candidate],
    probe: Callable[[Candidate], Point],
    stage: str,
    *,
    latest: bool = False,
) -> Change | None:
    """The narrowest change that the candidates show, confirmed; None if a side of it is flaky."""
    points = {0: change.before, len(inside) + 1: change.after}
    boundary = Boundary(0, len(inside) + 1)
    probed: list[Point] = []

    def verdict_at(position: int) -> Verdict:
        probed.append(probe(inside[position - 1]))
        points[position] = probed[-1]
        return probed[-1].verdict

    steps = narrowing(boundary, change.before.verdict, verdict_at, latest=latest)
    limit = ""
    while boundary.untried and not (limit := _reason_to_stop(prober, probed, stage)):
        try:
            boundary = next(steps)
        except Unreachable as error:
            limit = f"{stage} could not be searched to the end: {error}"
            break
        left = boundary.untried if latest else boundary.steps_left
        announce(f"{stage} on {change.target}", probed[-1], left)
    untestable = [points[position] for position in boundary.untestable]
    if boundary.after - boundary.before > len(inside):
        untestable = list({p.name: p for p in (*change.untestable, *untestable)}.values())
    sides = points[boundary.before], points[boundary.after]
    if not (found := prober.confirmed(change.lane, *sides, untestable)):
        return None
    found = replace(found, limits=change.limits)
    return found.limited(limit) if limit else found


def announce(stage: str, point: Point, steps_left: int | None = None) -> None:
    why = f" ({point.reason})" if point.verdict is Verdict.UNTESTABLE else ""
    left = "" if steps_left is None else f"; steps left: {'about ' * (steps_left > 1)}{steps_left}"
    notice(f"{stage}: {point.name} is {point.verdict}{why}{left}")


def _reason_to_stop(prober: Prober, probed: Sequence[Point], stage: str) -> str:
    if prober.out_of_time:
        return OUT_OF_TIME
    if len(probed) >= PATIENCE and not any(point.result for point in probed[-PATIENCE:]):
        return f"{stage} were given up, since {PATIENCE} in a row could not be fetched."
    return ""
