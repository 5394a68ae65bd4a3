"""What to do about a finding, as a command that covers every target that has it."""

import os
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from iree_regress.records.rows import Row
from iree_regress.records.status import Status
from iree_regress.system.suggestions import command_line
from iree_regress.toolchain.targets import NO_TARGET
from iree_regress.toolchain.versions import Version


def with_next_steps(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Rows whose next step differs only in the target get one command for all those targets."""
    keys = [_next_step([row], for_targets=False) for row in rows]
    groups: dict[Hashable, list[Row]] = defaultdict(list)
    for row, key in zip(rows, keys, strict=True):
        groups[row.result.repro, key].append(row)
    steps = {key: _next_step(group) for key, group in groups.items()}
    return tuple(
        replace(row, next_steps=(steps[row.result.repro, key],) if key else ())
        for row, key in zip(rows, keys, strict=True)
    )


def command_to_reproduce(rows: Sequence[Row]) -> str:
    """For rows of one repro, toolchain and set of flags."""
    row = rows[0]
    iree = ("--iree", row.toolchain or row.result.iree)
    return _command("run", row, [each.result.requested for each in rows], *iree)


def is_loose(row: Row) -> bool:
    """Whether its file is outside any corpus."""
    return bool(row.path) and "repros" not in PurePath(row.path).parts


def _next_step(rows: Sequence[Row], *, for_targets: bool = True) -> str:
    row, result = rows[0], rows[0].result
    targets = [each.result.requested for each in rows if for_targets]
    iree = row.local_toolchain or row.toolchain or result.iree
    record = ("history", row, targets, "--iree", iree, "--record")
    match row.status:
        case Status.REGRESSED if row.unrecorded:
            return f"see whether any release passes: {_command('history', row, targets)}"
        case Status.REGRESSED if row.boundary and row.boundary.culprit:
            return f"next: report it, with commit {row.boundary.culprit}"
        case Status.REGRESSED:
            old, new = _range(row, iree)
            if new not in (iree, result.iree):  # Its default chip may be another.
                targets = [each.result.target for each in rows if for_targets]
            options = [*(("--old", old) if old else ()), "--new", new]
            options += () if result.reproduced else ("--like", iree)
            return f"find the change: {_command('bisect', row, targets, *options)}"
        case Status.FIXED if result.xfail and not row.recorded_on:
            return "next: remove its XFAIL line"
        case Status.FIXED if not result.recordable:
            return f"once a release has the fix: {_command('history', row, targets, '--record')}"
        case Status.FIXED:
            return f"record the fix: {_command(*record)}"
        case Status.CHANGED if result.recordable and not is_loose(row):
            return f"if the new failure is understood, record it: {_command(*record)}"
        case Status.CHANGED if row.recorded_on:
            options = ["--old", row.recorded_on, "--new", iree, "--like", iree]
            return f"find the change: {_command('bisect', row, targets, *options)}"
        case Status.STALE:
            return "next: update its spelling (the old one can stay as an INPUT(iree<X) variant)"
    return ""


def _range(row: Row, iree: str) -> tuple[str, str]:
    """The narrowest ends that bisect takes. A commit is an end only beside a repository."""
    old, new = row.passed_on, iree
    if boundary := row.boundary:
        old = boundary.before if Version.of(boundary.before).published else old
        new = boundary.after if Version.of(boundary.after).published else new
    return old, new


def _command(command: str, row: Row, targets: Sequence[str], *options: str) -> str:
    """A corpus's repro goes by its ID where its file is on another machine."""
    name = Path(row.path) if is_loose(row) or os.path.isfile(row.path) else row.result.repro
    named = [target for target in targets if target != str(NO_TARGET)]
    return command_line(command, name, targets=named, flags=row.result.flags, options=options)
