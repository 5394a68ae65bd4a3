"""Figures that grew well beyond noise since the baseline. They never fail a run."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from iree_regress.records.baseline import Baseline
from iree_regress.records.rows import Row

COMPILE_TIME = "compile-seconds"
# Growth has to reach both the factor and the amount.
THRESHOLDS = {
    COMPILE_TIME: (1.5, 1.0),
    "module-size": (1.2, 4096),
    "shared-memory": (1.1, 1024),
    "scratch": (1.1, 64),
    "registers": (1.2, 8),
    "spills": (1.1, 1),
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
    # CI's machines differ from night to night, so each time is held against the common slowdown.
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
