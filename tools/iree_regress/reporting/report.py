"""What a report says, whatever it is written as."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from iree_regress.records.baseline import Baseline
from iree_regress.records.results_file import JobFault, Results
from iree_regress.records.rows import Row, Suspect
from iree_regress.records.status import Status
from iree_regress.reporting.changes import Growth, count_unchecked, find_growth, find_moves
from iree_regress.reporting.merging import gaps, merge
from iree_regress.reproducer.commands import portable_commands, portable_stack
from iree_regress.running.next_steps import command_to_export, command_to_reproduce, with_next_steps
from iree_regress.running.wording import counts, fault_messages
from iree_regress.toolchain.versions import Version

NOT_IREE = "This is not IREE's fault. The run is incomplete, so it does not clear IREE either."
# By label, the most urgent first: what one repro did, and what several did.
_VERBS = {
    "regressed": ("regressed", "regressed"),
    "changed": ("failed in another way", "failed in another way"),
    "fails": ("fails", "fail"),
    "stale": ("went stale", "went stale"),
    "fixed": ("got fixed", "got fixed"),
}
_COMPARISON = re.compile(r"https://github\.com/iree-org/iree/compare/[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class Cause:
    """Findings that look like one bug."""

    rows: list[Row]

    @property
    def label(self) -> str:
        return self.rows[0].label

    @property
    def heading(self) -> str:
        return self.label + " on its first execution" * self.rows[0].first_execution

    @cached_property
    def example(self) -> Row:
        bisected = (row for row in self.rows if row.boundary and row.boundary.before)
        return next(bisected, self.rows[0])

    @property
    def title(self) -> str:
        row = self.example
        return row.result.headline or f"{row.result.outcome}; {row.reason}"

    @property
    def details(self) -> list[str]:
        notes = (note for row in self.rows if row.boundary for note in row.boundary.notes)
        lines = [self.example.reason, *self.example.result.diagnosis.splitlines()]
        return [line for line in (*lines, *dict.fromkeys(notes)) if line]

    @property
    def suspects(self) -> tuple[Suspect, ...]:
        """Those of the first finding that has any, since they all look like one bug."""
        return next(
            (r.boundary.suspects for r in self.rows if r.boundary and r.boundary.suspects), ()
        )

    @property
    def steps(self) -> list[str]:
        """For the example's repro, on each target where it has this finding."""
        example = self.example.result
        wanted = example.repro, example.iree, example.flags
        rows = [r for r in self.rows if (r.result.repro, r.result.iree, r.result.flags) == wanted]
        steps = dict.fromkeys(step for row in rows for step in row.next_steps)
        export = [f"export it for IREE: {command_to_export(self.example)}"]
        export *= example.outcome.is_failure
        return [f"reproduce: {command_to_reproduce(rows)}", *export, *steps]

    @property
    def commands(self) -> list[str]:
        """IREE's own, for the example."""
        return portable_commands(self.example.result, self.example.path)

    @property
    def stack(self) -> list[str]:
        return portable_stack(self.example.result)

    @property
    def issues(self) -> list[str]:
        """A result file is not trusted to name anything but a web page."""
        urls = (url for row in self.rows for url in row.issues)
        return list(dict.fromkeys(url for url in urls if url.startswith(("https://", "http://"))))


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
    def of(cls, parts: Sequence[Results], baseline_files: Sequence[Results] = ()) -> Self:
        run = merge(parts)
        baseline = Baseline.of(baseline_files, run.date, (r.result.iree for r in run.results))
        overruled = _overruled(parts, run)
        run = replace(run, results=_with_steps(list(map(baseline.compared, run.results))))
        return cls(
            run,
            baseline,
            [*(JobFault("", gap) for gap in gaps(run)), *run.faults],
            _by_cause(row for row in run.findings if baseline.is_new(row)),
            _by_cause(row for row in run.findings if not baseline.is_new(row)),
            overruled | find_moves(run.results, baseline),
            *find_growth(run.results, baseline),
        )

    @property
    def has_findings(self) -> bool:
        return bool(self.run.findings or self.run.departures)

    @property
    def is_red(self) -> bool:
        return self.has_findings or bool(self.faults)

    @cached_property
    def headline(self) -> str:
        """One line, with no text from a result file in it."""
        parts = ["the set-up failed, which is not IREE's fault"] if self.faults else []
        findings = self.run.findings
        for label, (one, several) in _VERBS.items():
            for first in (False, True):
                rows = [r for r in findings if (r.label, r.first_execution) == (label, first)]
                if count := len({row.result.repro for row in rows}):
                    words = f"{counted(count, 'repro')} {one if count == 1 else several}"
                    words += " on a first execution" * first
                    parts.append(words + " on the emulator" * all(map(_emulator_found, rows)))
        if departures := self.run.departures:
            parts.append(f"torch disagrees with {counted(len(departures), 'golden')}")
        if unchecked := count_unchecked(self.run.results, self.baseline):
            parts.append(f"{counted(unchecked, 'result')} no longer checked")
        if not self.faults and all(row.status is Status.FIXED for row in findings):
            parts.insert(0, "no regression")
        line = "; ".join(parts)
        return line[0].upper() + line[1:]

    @property
    def tally(self) -> str:
        if not (rows := self.run.results):
            return "No results."
        executed = f"{sum(row.result.ran for row in rows)} executed and compared"
        if emulated := sum(row.result.emulated for row in rows):
            executed += f", {emulated} of them on the emulator"
        return f"{counted(len(rows), 'result')}: {', '.join(counts(rows))}. {executed}."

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
    def fault_messages(self) -> list[str]:
        return fault_messages(self.faults)

    def next_baseline(self) -> Results:
        """After a broken night, the old baseline stands in for the jobs that have no result."""
        tonight = {row.key for row in self.run.results}
        carried = [row for row in self.baseline.rows if self.faults and row.key not in tonight]
        return Results(
            (*self.run.results, *carried),
            suite=self.run.suite,
            date=self.run.date,
            baseline=tuple(self.baseline.rows),
        )


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def compare_url(row: Row) -> str:
    """A result file is not trusted to name a link."""
    url = row.boundary.compare_url if row.boundary else ""
    return url if _COMPARISON.fullmatch(url) else ""


def _with_steps(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Made again, across shards. A file of an earlier release lacks the keys that they are made
    from, so it keeps its own."""
    pairs = zip(rows, with_next_steps(rows), strict=True)
    return tuple(old if old.next_steps and not old.local_toolchain else new for old, new in pairs)


def _by_cause(rows: Iterable[Row]) -> list[Cause]:
    """Regressions first, and among them the cause with most results."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.cause].append(row)
    order = list(_VERBS)
    return sorted(map(Cause, groups.values()), key=lambda c: (order.index(c.label), -len(c.rows)))


def _emulator_found(row: Row) -> bool:
    return row.result.emulated and row.result.outcome.needs_device


def _overruled(parts: Sequence[Results], run: Results) -> dict[str, list[Row]]:
    kept = {(row.key, row.result.iree) for row in run.findings}
    rows = [r for part in parts for r in part.findings if (r.key, r.result.iree) not in kept]
    return {"A finding on the emulator, but not on a device": rows} if rows else {}


def _versions(rows: Iterable[Row]) -> str:
    """The newest first, which is the one that a night is about."""
    names = sorted({row.result.iree for row in rows}, key=Version.of, reverse=True)
    return ", ".join(names) if len(names) <= 4 else f"{names[-1]}..{names[0]}"
