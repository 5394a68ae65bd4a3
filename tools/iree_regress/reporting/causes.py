"""Findings that look like one bug, as one group."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from iree_regress.records.rows import Row
from iree_regress.records.status import Status
from iree_regress.toolchain.targets import NO_TARGET

FINDINGS = (Status.REGRESSED, Status.CHANGED, Status.STALE, Status.FIXED)
_COMPARISON = re.compile(r"https://github\.com/iree-org/iree/compare/[\w.-]+", re.ASCII)


@dataclass(frozen=True)
class Cause:
    rows: list[Row]

    @property
    def status(self) -> Status:
        return self.rows[0].status

    @property
    def example(self) -> Row:
        return next(
            (row for row in self.rows if row.boundary and row.boundary.before), self.rows[0]
        )

    @property
    def title(self) -> str:
        row = self.example
        return row.result.headline or f"{row.result.outcome}; {row.reason}"

    @property
    def notes(self) -> list[str]:
        notes = (note for row in self.rows if row.boundary for note in row.boundary.notes)
        return list(dict.fromkeys(notes))

    @property
    def steps(self) -> list[str]:
        return [f"reproduce: {command_of(self.example)}", *self.example.next_steps]


def group_by_cause(rows: Iterable[Row]) -> list[Cause]:
    """Regressions first, and among them the cause with most results."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.cause].append(row)
    causes = map(Cause, groups.values())
    return sorted(causes, key=lambda cause: (FINDINGS.index(cause.status), -len(cause.rows)))


def lane_command(repro: str, target: str, flags: Iterable[str]) -> str:
    """The command that evaluates one lane, but for its --iree."""
    chosen = [] if target == str(NO_TARGET) else ["--target", target]
    return shlex.join(["iree-regress", "run", repro, *chosen, *(f"--flag={f}" for f in flags)])


def command_of(row: Row) -> str:
    """A corpus's repro goes by its ID, which holds on the reader's machine too."""
    result = row.result
    name = row.path if is_loose(row) else result.repro
    iree = shlex.quote(row.toolchain or result.iree)
    return f"{lane_command(name, result.requested, result.flags)} --iree {iree}"


def is_loose(row: Row) -> bool:
    return bool(row.path) and "repros" not in PurePath(row.path).parts


def compare_url(row: Row) -> str:
    """A result file is not trusted to name a link."""
    url = row.boundary.compare_url if row.boundary else ""
    return url if _COMPARISON.fullmatch(url) else ""
