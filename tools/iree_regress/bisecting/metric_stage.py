"""The first stage of a search for a metric's steps, and the verdicts that the later ones use."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from iree_regress.bisecting import release_stage
from iree_regress.bisecting.findings import Bisection, Change, Point
from iree_regress.bisecting.narrowing import announce, narrowed
from iree_regress.bisecting.prober import Prober
from iree_regress.bisecting.verdict import Verdict
from iree_regress.evaluation.limits import INSTRUCTIONS
from iree_regress.evaluation.session import Session
from iree_regress.failures.failure import Outcome
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain

DEFAULT_FACTOR = 1.5


@dataclass(frozen=True)
class Step:
    """What is looked for: the metric rises or falls by at least this factor."""

    metric: str
    factor: float = DEFAULT_FACTOR

    def lies_between(self, one: Point, other: Point) -> bool:
        return _ratio(one, other) >= self.factor


class MetricProber(Prober):
    """A figure is bad if it is nearer to the high side of the step that is being narrowed."""

    def __init__(self, repro: Repro, flags: Sequence[str], session: Session, step: Step) -> None:
        session.counts_dispatches = step.metric == "dispatches"
        super().__init__(repro, flags, session, {})
        self.step = step
        self._middle = math.inf

    def judged(self, point: Point) -> Point:
        if not (result := point.result):
            return point
        metric = self.step.metric
        if (figure := result.metrics.get(metric)) is None:
            unrun = result.not_run or "the repro has no reference to give the inputs"
            why = result.skip or result.headline or unrun * (metric == INSTRUCTIONS)
            reason = ": ".join(filter(None, [f"no figure for {metric}", why]))
            return replace(point, verdict=Verdict.UNTESTABLE, reason=reason)
        verdict = Verdict.BAD if figure > self._middle else Verdict.GOOD
        reason = f"{metric} {figure:.0f}" + " on the emulator" * (metric == INSTRUCTIONS)
        return replace(point, verdict=verdict, reason=reason, figure=int(figure))

    def agree(self, one: Point, other: Point) -> bool:
        """Noise of half a step could pass for a step."""
        measured = one.figure is not None, other.figure is not None
        return measured[0] == measured[1] and _ratio(one, other) < math.sqrt(self.step.factor)

    def as_ends(self, before: Point, after: Point) -> tuple[Point, Point]:
        """Both are good unless they are a step apart."""
        self._middle = _middle(before, after) if self.step.lies_between(before, after) else math.inf
        return self.judged(before), self.judged(after)

    def turn_to(self, change: Change) -> None:
        self._middle = _middle(change.before, change.after)


def sweep(
    bisection: Bisection,
    prober: MetricProber,
    line: Sequence[Toolchain],
    targets: Sequence[Target],
    workers: int,
) -> None:
    """Every step between two neighbours that have a figure."""
    points = release_stage.probe_all(prober, line, targets, workers)
    found = []
    for target in targets:
        probed = bisection.probed[target] = [points[toolchain, target] for toolchain in line]
        measured = [n for n, point in enumerate(probed) if point.figure is not None]
        for first, last in itertools.pairwise(measured):
            if not prober.step.lies_between(probed[first], probed[last]):
                continue
            sides = prober.as_ends(probed[first], probed[last])
            if change := prober.confirmed(target, *sides, probed[first + 1 : last]):
                found.append((last, release_stage.with_branch_in_mind(prober, change)))
    bisection.changes += [change for _, change in sorted(found, key=lambda pair: pair[0])]


def search(
    bisection: Bisection, prober: MetricProber, line: Sequence[Toolchain], target: Target
) -> None:
    """One step, by halving, if the oldest and the newest figure are a step apart."""
    points: dict[int, Point] = {}

    def probe(position: int) -> Point:
        points[position] = prober.probe(line[position], target)
        bisection.probed[target] = [points[n] for n in sorted(points)]
        return points[position]

    def first_measured(positions: range) -> int | None:
        for position in positions:
            announce(f"Ends on {target}", probe(position))
            if points[position].figure is not None:
                return position
        return None

    first = first_measured(range(len(line)))
    if first is None or (last := first_measured(range(len(line) - 1, first, -1))) is None:
        return
    if not prober.step.lies_between(points[first], points[last]):
        bisection.notes.append(
            f"On {target} the ends are less than a step apart, so the versions between them were "
            "not tried. A figure that rose and fell shows only in a sweep, without --quick."
        )
        return
    outer = Change(target, *prober.as_ends(points[first], points[last]))
    if change := narrowed(prober, outer, range(first + 1, last), probe, "Releases"):
        bisection.changes.append(release_stage.with_branch_in_mind(prober, change))


def conclude(bisection: Bisection, step: Step) -> None:
    """With fewer than two figures, `no step` would say nothing."""
    probed = bisection.probed.values()
    if not bisection.flaky and all(sum(p.figure is not None for p in ps) < 2 for ps in probed):
        why = [
            f"; on {p.name} there is {p.reason}" for ps in probed for p in ps if p.figure is None
        ]
        raise Fault(
            f"{bisection.metric} was measured on fewer than two versions{''.join(why[-1:])}"
        )
    bisection.changes = [_with_caveats(change, step) for change in bisection.changes]


def _with_caveats(change: Change, step: Step) -> Change:
    if not step.lies_between(change.before, change.after):
        change = change.limited(
            f"This is less than a factor of {step.factor:g}. Other changes before or after it "
            "make up the rest of the step between the releases."
        )
    for side in (change.before, change.after):
        if side.result and side.result.outcome in (Outcome.WRONG, Outcome.RUN_ERROR):
            change = change.limited(
                f"On {side.name} the outcome is {side.result.outcome}, so its figure may be that "
                "of a program which leaves work out."
            )
    return change


def _middle(one: Point, other: Point) -> float:
    return math.sqrt((one.figure or 0) * (other.figure or 0))


def _ratio(one: Point, other: Point) -> float:
    """The larger figure over the smaller; 1 unless both have one."""
    if one.figure is None or other.figure is None or one.figure == other.figure:
        return 1.0
    low, high = sorted((one.figure, other.figure))
    return high / low if low else math.inf
