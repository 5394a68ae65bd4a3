"""What to do about a finding, as a command that covers every target that has it."""

import os
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from iree_regress.records.rows import Row
from iree_regress.records.status import Status
from iree_regress.reproducer.commands import export_command
from iree_regress.system.suggestions import command_line, shown_path
from iree_regress.toolchain.targets import NO_TARGET
from iree_regress.toolchain.versions import Version


def with_next_steps(rows: Sequence[Row]) -> tuple[Row, ...]:
    """Rows whose next step differs only in the target get one command for all those targets."""
    keys = [_next_step([row], for_targets=False) for row in rows]
    groups: dict[Hashable, list[Row]] = defaultdict(list)
    for row, key in zip(rows, keys, strict=True):
        groups[row.result.repro, key].append(row)
    steps = {key: _next_step(group) for key, group in groups.items()}
    together: dict[Hashable, list[Row]] = defaultdict(list)
    for row in rows:
        together[row.result.repro, row.result.iree].append(row)
    return tuple(
        replace(row, next_steps=_fix_lines(row, together[row.result.repro, row.result.iree]))
        if row.status is Status.FIXED and row.fix and row.recorded_on
        else replace(row, next_steps=(steps[row.result.repro, key],) if key else ())
        for row, key in zip(rows, keys, strict=True)
    )


def _fix_lines(row: Row, rows: Sequence[Row]) -> tuple[str, ...]:
    """They claim no more than the `rows` of this repro and build have shown."""

    def family(each: Row) -> str:
        return each.result.target.partition(":")[0]

    fixed = [each for each in rows if each.status is Status.FIXED]
    failing = {family(each) for each in rows if each.result.outcome.is_failure}
    passing = {family(each) for each in rows if each.status in (Status.FIXED, Status.OK)}
    names = [each.result.target if family(each) in failing else family(each) for each in fixed]
    conditions = [f"({name})" for name in dict.fromkeys(names)]
    if not failing and passing >= set(row.failing_families):
        conditions = [""]
    lines = [f"next: add to {_name(row)}:", *(f"  // FIX{each}: {row.fix}" for each in conditions)]
    if row.why_no_commit:
        lines.append(f"and put the fix's pull request or commit in it; {_no_commit(row)}")
    return tuple(lines)


def _no_commit(row: Row) -> str:
    return f"the build's commit is not known: {row.why_no_commit}"


def command_to_reproduce(rows: Sequence[Row]) -> str:
    """For rows of one repro, toolchain and set of flags."""
    row = rows[0]
    iree = ("--iree", row.toolchain or row.result.iree)
    return _command("run", row, [each.result.requested for each in rows], *iree)


def command_to_export(row: Row) -> str:
    return export_command(row.result, _name(row), row.toolchain or row.result.iree)


def is_loose(row: Row) -> bool:
    """Whether its file is outside any corpus."""
    return bool(row.path) and "repros" not in PurePath(row.path).parts


def _next_step(rows: Sequence[Row], *, for_targets: bool = True) -> str:
    row, result = rows[0], rows[0].result
    targets = [each.result.requested for each in rows if for_targets]
    iree = row.local_toolchain or row.toolchain or result.iree
    record = ("history", row, targets, "--iree", iree, "--record")
    match row.status:
        case Status.REGRESSED if row.fix and not (row.boundary and row.boundary.culprit):
            return (
                "next: if this IREE is older than the fix, update it; if the fix was reverted "
                "on purpose, remove the FIX line; if it is for other targets, give it a condition"
            )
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
        case Status.FIXED:
            return f"record the fix: {_command(*record)}"
        case Status.CHANGED if (result.recordable or row.commit) and not is_loose(row):
            return f"if the new failure is understood, record it: {_command(*record)}"
        case Status.CHANGED if row.recorded_on and not Version.of(row.recorded_on).published:
            return f"it cannot be recorded, since {_no_commit(row)}"
        case Status.CHANGED if row.recorded_on:
            options = ["--old", row.recorded_on, "--new", iree, "--like", iree]
            return f"find the change: {_command('bisect', row, targets, *options)}"
        case Status.STALE:
            return "next: update its spelling (respellings.toml can give old releases the old one)"
    return ""


def _range(row: Row, iree: str) -> tuple[str, str]:
    """The narrowest ends that bisect takes. A commit is an end only beside a repository."""
    old, new = row.passed_on, iree
    if boundary := row.boundary:
        old = boundary.before if Version.of(boundary.before).published else old
        new = boundary.after if Version.of(boundary.after).published else new
    return old, new


def _name(row: Row) -> str:
    """A corpus's repro goes by its ID where its file is on another machine."""
    is_here = is_loose(row) or os.path.isfile(row.path)
    return shown_path(Path(row.path)) if is_here else row.result.repro


def _command(command: str, row: Row, targets: Sequence[str], *options: str) -> str:
    named = [target for target in targets if target != str(NO_TARGET)]
    return command_line(command, _name(row), targets=named, flags=row.result.flags, options=options)
