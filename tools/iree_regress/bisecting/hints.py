"""What the verdicts of a search suggest trying next."""

import shlex
from collections.abc import Iterator, Sequence

from iree_regress.bisecting.findings import Bisection, Point
from iree_regress.bisecting.verdict import Verdict
from iree_regress.toolchain.releases import LAST_WITH_GFX940
from iree_regress.toolchain.targets import Target


def hints(bisection: Bisection) -> Iterator[str]:
    for target, points in bisection.probed.items():
        yield from _hints_on(bisection, target, points)


def _hints_on(bisection: Bisection, target: Target, points: Sequence[Point]) -> Iterator[str]:
    newest = points[-1]
    fails = newest.result and newest.result.outcome.is_failure
    if fails and newest.toolchain and newest.verdict is Verdict.UNTESTABLE:
        yield (
            f"On {target}, {newest.name} fails in another way than the one looked for. To find "
            f"where that began, add --like {shlex.quote(newest.toolchain.spec)}."
        )
    bad = [point.result for point in points if point.result and point.verdict is Verdict.BAD]
    kinds = {result.fingerprint.bug for result in bad}
    if len(kinds) > 1 and not bisection.repro.named("BUG"):
        yield (
            f"With no BUG line any failure is bad, and {target} has {len(kinds)} different ones. "
            "To follow one of them, add a BUG line, or --like with a version that shows it."
        )
    oldest = points[0].toolchain
    had_gfx940 = oldest and oldest.version <= LAST_WITH_GFX940
    if not bad and had_gfx940 and target == Target("rocm", "gfx942"):
        yield (
            f"The chip was held at gfx942. Up to {LAST_WITH_GFX940}, other commands use gfx940: "
            "to search there, add --target rocm:gfx940."
        )
