"""The first stage: every change in a line of releases, or one of them by binary search."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from iree_regress.bisecting.findings import Bisection, Change, Point
from iree_regress.bisecting.narrowing import announce, narrowed
from iree_regress.bisecting.prober import Prober
from iree_regress.bisecting.search import differing_ends, every_bracket
from iree_regress.bisecting.timeline import branch_base
from iree_regress.bisecting.verdict import Verdict
from iree_regress.system.parallel import in_parallel
from iree_regress.system.progress import notice, progress
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

Found = list[tuple[int, Change]]
"""Each change, with the position of its newer side in the line."""


def sweep(
    bisection: Bisection,
    prober: Prober,
    line: Sequence[Toolchain],
    targets: Sequence[Target],
    workers: int,
) -> None:
    points = probe_all(prober, line, targets, workers)
    found: Found = []
    for target in targets:
        probed = bisection.probed[target] = _comparable([points[t, target] for t in line])
        brackets = every_bracket([point.verdict for point in probed])
        # All sides first, since one flaky side raises the bar for the others.
        for position in sorted({n for each in brackets for n in (each.before, each.after)}):
            notice(f"Confirming {probed[position].name} on {target}")
            prober.is_steady(probed[position], target)
        for bracket in brackets:
            before, after = probed[bracket.before], probed[bracket.after]
            untestable = [probed[position] for position in bracket.untestable]
            if change := prober.confirmed(target, before, after, untestable):
                found.append((bracket.after, change))
    _keep(bisection, prober, found)


def probe_all(
    prober: Prober, line: Sequence[Toolchain], targets: Sequence[Target], workers: int
) -> dict[tuple[Toolchain, Target], Point]:
    jobs = list(itertools.product(line, targets))
    notice(f"Sweeping {len(line)} versions on {' and '.join(map(str, targets))}")
    points = {}
    with (
        progress("Releases", len(jobs)) as step,
        in_parallel(lambda job: prober.probe(*job), jobs, workers) as finished,
    ):
        for job, point in finished:
            points[job] = point
            step()
    return points


def _comparable(line: Sequence[Point]) -> list[Point]:
    """Outwards from each bad point, up to the first good one that can be compared with it."""
    points = list(line)
    for positions in (range(len(points)), reversed(range(len(points)))):
        bad = None
        for position in positions:
            point = points[position] = points[position].beside(bad) if bad else points[position]
            if point.verdict is not Verdict.UNTESTABLE:
                bad = point if point.verdict is Verdict.BAD else None
    return points


def search(
    bisection: Bisection,
    prober: Prober,
    line: Sequence[Toolchain],
    targets: Sequence[Target],
    *,
    latest: bool,
) -> None:
    found: Found = []
    for target in targets:
        found += _search_on(bisection, prober, line, target, latest)
    _keep(bisection, prober, found)


def _search_on(
    bisection: Bisection, prober: Prober, line: Sequence[Toolchain], target: Target, latest: bool
) -> Found:
    points: dict[int, Point] = {}

    def note(position: int, point: Point) -> Point:
        points[position] = point
        bisection.probed[target] = [points[n] for n in sorted(points)]
        return point

    def probe(position: int) -> Point:
        return note(position, prober.probe(line[position], target))

    def probe_end(position: int) -> Verdict:
        if position not in points:
            if len(points) >= 2 and prober.out_of_time:
                return Verdict.UNTESTABLE
            announce(f"Ends on {target}", probe(position))
        return points[position].verdict

    while ends := differing_ends(len(line), probe_end):
        before, after = points[ends.before], points[ends.after]
        seen = note(ends.before, before.beside(after)), note(ends.after, after.beside(before))
        if seen == (before, after):
            break
    if not ends:
        if len(points) < len(line) and prober.out_of_time:
            bisection.notes.append(f"On {target} the time ran out before two ends differed.")
        elif len(points) < len(line):
            bisection.notes.append(
                f"On {target} no two ends differ, so the versions between them were not tried. "
                "A bug that came and went shows only in a sweep, without --quick."
            )
        return []
    outer = Change(target, points[ends.before], points[ends.after])
    inside = range(ends.before + 1, ends.after)
    change = narrowed(prober, outer, inside, probe, "Releases", latest=latest)
    bisection.probed[target] = _comparable(bisection.probed[target])
    if not change:
        return []
    assert change.after.toolchain
    return [(line.index(change.after.toolchain), change)]


def _keep(bisection: Bisection, prober: Prober, found: Found) -> None:
    found.sort(key=lambda pair: pair[0])
    bisection.changes += [with_branch_in_mind(prober, change) for _, change in found]


def with_branch_in_mind(prober: Prober, change: Change) -> Change:
    """What only a patch release has was not undone by any commit of the main branch."""
    before, after = change.before.toolchain, change.after.toolchain
    assert before and after
    base = branch_base(before)
    if not base or after.version.release_key[:3] == base.version.release_key[:3]:
        return change
    point = prober.probe(base, change.target)
    if point.verdict is change.before.verdict:
        return change
    doubt = (
        f"{before.version} is on a branch from {base.version}, which is {point.verdict}, "
        "so the main branch may have no such change."
    )
    return replace(change, doubts=(*change.doubts, doubt), on_main=False)
