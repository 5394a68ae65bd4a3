"""What a report says, whatever it is written as."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from iree_regress.records.baseline import Baseline
from iree_regress.records.results_file import JobFault, Results
from iree_regress.records.rows import Row
from iree_regress.records.status import Status
from iree_regress.reporting.causes import Cause, group_by_cause
from iree_regress.reporting.growth import Growth, find_growth
from iree_regress.reporting.merging import gaps, merge
from iree_regress.reporting.moves import count_unchecked, find_moves
from iree_regress.toolchain.versions import Version

NOT_IREE = "This is not IREE's fault. The run is incomplete, so it does not clear IREE either."
_VERBS = {
    Status.REGRESSED: "regressed",
    Status.CHANGED: "failed in another way",
    Status.STALE: "went stale",
    Status.FIXED: "got fixed",
}


@dataclass(frozen=True)
class Report:
    run: Results
    baseline: Baseline
    faults: list[JobFault]
    """The run's own, and the parts that it lacks."""
    new: list[Cause]
    """With no baseline, every finding."""
    continuing: list[Cause]
    moves: dict[str, list[Row]]
    growth: list[Growth]
    slowdown: str

    @classmethod
    def of(cls, parts: Sequence[Results], baseline: Baseline) -> Self:
        run = merge(parts)
        run = replace(run, results=tuple(baseline.continued(row, run.date) for row in run.results))
        return cls(
            run,
            baseline,
            [*(JobFault("", gap) for gap in gaps(run)), *run.faults],
            group_by_cause(row for row in run.findings if baseline.is_new(row)),
            group_by_cause(row for row in run.findings if not baseline.is_new(row)),
            find_moves(run.results, baseline),
            *find_growth(run.results, baseline),
        )

    @property
    def has_findings(self) -> bool:
        return bool(self.run.findings or self.run.departures)

    @property
    def is_red(self) -> bool:
        return self.has_findings or bool(self.faults)

    @property
    def verdict(self) -> str:
        """One line, with no text from a result file in it."""
        parts = ["the set-up failed, which is not IREE's fault"] if self.faults else []
        for status, verb in _VERBS.items():
            if repros := {row.result.repro for row in self.run.findings if row.status is status}:
                parts.append(f"{counted(len(repros), 'repro')} {verb}")
        if self.run.departures:
            parts.append(f"torch departs from {counted(len(self.run.departures), 'golden')}")
        if unchecked := count_unchecked(self.run.results, self.baseline):
            parts.append(f"{counted(unchecked, 'result')} no longer checked")
        if not self.faults and all(row.status is Status.FIXED for row in self.run.findings):
            parts.insert(0, "no regression")
        line = "; ".join(parts)
        return line[0].upper() + line[1:]

    @property
    def tally(self) -> str:
        counts = Counter(row.status for row in self.run.results)
        ran = sum(row.result.ran for row in self.run.results)
        statuses = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
        total = counted(len(self.run.results), "result")
        return f"{total}: {statuses}. {ran} executed and compared." if counts else "No results."

    @property
    def facts(self) -> dict[str, str]:
        facts = {
            "IREE": _versions(self.run.results),
            "baseline": _versions(self.baseline.rows) or "none",
            "suite": self.run.suite,
            "date": self.run.date,
        }
        return {name: value for name, value in facts.items() if value}

    @property
    def new_heading(self) -> str:
        return "New since the baseline" if self.baseline.rows else "Findings"

    @property
    def fault_lines(self) -> list[str]:
        """One fault often stops many jobs; it is told once."""
        counts = Counter(fault.message for fault in self.faults)
        return [text + (f" ({n} jobs)" if n > 1 else "") for text, n in counts.items()]

    def next_baseline(self) -> Results:
        """After a broken night, the old baseline stands in for the jobs that have no result."""
        tonight = {row.lane for row in self.run.results}
        carried = [row for row in self.baseline.rows if self.faults and row.lane not in tonight]
        return Results((*self.run.results, *carried), suite=self.run.suite, date=self.run.date)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _versions(rows: Iterable[Row]) -> str:
    """The newest first, which is the one that a night is about."""
    names = sorted({row.result.iree for row in rows}, key=Version.of, reverse=True)
    return ", ".join(names) if len(names) <= 4 else f"{names[-1]}..{names[0]}"
