"""What differs from the baseline without being a finding. None of it fails a run."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from iree_regress.records.baseline import Baseline
from iree_regress.records.rows import Row
from iree_regress.records.status import Status

COMPILE_TIME = "compile-seconds"
# Growth has to reach both the factor and the amount.
THRESHOLDS = {
    COMPILE_TIME: (1.5, 1.0),
    "module-size": (1.2, 4096),
    "shared-memory": (1.1, 1024),
    "scratch": (1.1, 64),
    "registers": (1.2, 8),
    "spills": (1.1, 1),
    "instructions": (1.2, 1000),
}
_UNITS = {COMPILE_TIME: " s", "module-size": " B", "shared-memory": " B", "scratch": " B"}
_ENOUGH_FOR_A_MEDIAN = 10
_NOTABLE_SLOWDOWN = 1.25


@dataclass(frozen=True)
class Growth:
    row: Row
    metric: str
    before: float
    after: float

    @property
    def factor(self) -> float:
        return self.after / self.before if self.before else float("inf")

    def __str__(self) -> str:
        digits = 1 if self.metric == COMPILE_TIME else 0
        factor = f" ({self.factor:.1f}x)" if self.before else ""
        unit = _UNITS.get(self.metric, "")
        return f"{self.before:,.{digits}f} → {self.after:,.{digits}f}{unit}{factor}"


def find_moves(rows: Sequence[Row], baseline: Baseline) -> dict[str, list[Row]]:
    """The rows whose status or coverage moved, by a description of the move."""
    moves = defaultdict(list)
    for row in rows if baseline.rows else ():
        if not row.status.fails_the_run and (move := _move(row, baseline.counterpart(row))):
            moves[move].append(row)
    tonight = {row.key for row in rows}
    for earlier in baseline.rows:
        if earlier.key not in tonight:
            moves["In the baseline, but not evaluated now"].append(earlier)
    return dict(sorted(moves.items(), reverse=True))


def count_unchecked(rows: Sequence[Row], baseline: Baseline) -> int:
    """The results that say less than in the baseline."""
    pairs = ((row, baseline.counterpart(row)) for row in rows)
    return sum(
        (row.status is Status.SKIPPED and earlier.status is not Status.SKIPPED)
        or bool(_lost_execution(row, earlier))
        for row, earlier in pairs
        if earlier
    )


def _move(row: Row, earlier: Row | None) -> str:
    if not earlier:
        return "Added since the baseline"
    if earlier.status is not row.status:
        return f"Was {'failing' if earlier.unrecorded else earlier.status}, now {row.status}"
    return _lost_execution(row, earlier)


def _lost_execution(row: Row, earlier: Row) -> str:
    now, then = row.result, earlier.result
    where = "the emulator" if then.emulated else "a device"
    if then.ran and now.not_run:
        return f"Was run on {where}, now only compiled"
    if then.ran and now.emulated and not then.emulated:
        return "Was run on a device, now only on the emulator"
    return ""


def find_growth(rows: Sequence[Row], baseline: Baseline) -> tuple[list[Growth], str]:
    """The steepest first, and a remark if compile time as a whole has grown."""
    figures = [
        Growth(row, metric, earlier.result.metrics[metric], figure)
        for row in rows
        if (earlier := baseline.counterpart(row))
        and (earlier.digest, earlier.result.target) == (row.digest, row.result.target)
        for metric, figure in row.result.metrics.items()
        if metric in THRESHOLDS and metric in earlier.result.metrics
    ]
    # CI's machines differ from night to night, so each time is divided by the common slowdown.
    times = [g.factor for g in figures if g.metric == COMPILE_TIME and g.before]
    slowdown = max(statistics.median(times), 1.0) if len(times) >= _ENOUGH_FOR_A_MEDIAN else 1.0
    grown = [g for g in figures if _beyond_noise(g, slowdown if g.metric == COMPILE_TIME else 1.0)]
    remark = (
        f"The median compile took {slowdown:.1f}x as long as in the baseline: "
        "a slower machine, or a slower IREE throughout."
    )
    return sorted(grown, key=lambda g: -g.factor), remark if slowdown >= _NOTABLE_SLOWDOWN else ""


def _beyond_noise(growth: Growth, scale: float) -> bool:
    factor, amount = THRESHOLDS[growth.metric]
    expected = growth.before * scale
    return growth.after >= expected * factor and growth.after - expected >= amount
