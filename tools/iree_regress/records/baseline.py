"""An earlier run, and what it adds to the results of this one."""

import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from iree_regress.failures.failure import Outcome
from iree_regress.records.results_file import Results, read_results, result_files
from iree_regress.records.rows import Boundary, Row, RowKey
from iree_regress.records.status import Status
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.versions import Version


class _RowIndex:
    """Rows by repro, target and flags, since an earlier run's toolchain is seldom this one's."""

    def __init__(self, rows: Iterable[Row]) -> None:
        self._by_name = {(row.key, row.result.iree): row for row in rows}
        self._by_key: dict[RowKey, list[Row]] = defaultdict(list)
        for row in sorted(self._by_name.values(), key=_version):
            self._by_key[row.key].append(row)

    def nearest(self, row: Row) -> Row | None:
        """That of the same version, else of the nearest older one, else of the newest."""
        if not (rows := self._by_key.get(row.key)):
            return None
        older = rows[bisect.bisect(rows, _version(row), key=_version) - 1]
        return self._by_name.get((row.key, row.result.iree), older)


class Baseline:
    def __init__(self, rows: Iterable[Row] = (), date: str = "", attempt: Iterable[Row] = ()):
        """`date` is this run's, and `attempt` holds the rows of an earlier attempt at it."""
        self.rows, self.date = list(rows), date
        self._index, self._attempt = _RowIndex(self.rows), _RowIndex(attempt)

    @classmethod
    def of(cls, files: Sequence[Results], date: str, versions: Iterable[str]) -> Self:
        """For a run of these versions on this day. A file of the same day and versions is an
        earlier attempt at that run, and the baseline which that attempt had takes its place."""
        versions = set(versions)
        had = {row.result.iree for file in files if file.date == date for row in file.results}
        # A build may change under its name, so two runs of one are not taken for the same run.
        is_rerun = date and versions <= had and all(Version.of(v).published for v in versions)
        rows: list[Row] = []
        attempt: list[Row] = []
        for file in files:
            is_attempt = is_rerun and file.date == date
            rows += file.baseline if is_attempt and file.baseline is not None else file.results
            attempt += file.results if is_attempt else ()
        return cls(rows, date, attempt)

    def counterpart(self, row: Row) -> Row | None:
        return self._index.nearest(row)

    def is_new(self, row: Row) -> bool:
        earlier = self._repeated(row)
        if earlier and earlier is self._attempt.nearest(row):
            return earlier.since in ("", self.date)
        return not earlier

    def compared(self, row: Row) -> Row:
        """The row as this baseline shows it: what passed there and fails now is a finding, and
        a finding has its first day and the boundary that an earlier run found."""
        if (earlier := self.counterpart(row)) and _began_to_fail(row, earlier):
            row = _as_finding(row, earlier)
        if not row.status.fails_the_run:
            return row
        if earlier := self._repeated(row):
            # What has regressed stays so, though tonight's baseline no longer holds its pass.
            never_passed = row.unrecorded and (earlier.unrecorded or earlier.reason == row.reason)
            reason = row.reason if never_passed == row.unrecorded else earlier.reason
            row = replace(row, since=earlier.since, unrecorded=never_passed, reason=reason)
            if earlier.digest == row.digest:
                row = _with_pass_on(row, earlier.passed_on)
        else:
            row = replace(row, since=row.since or self.date)
        if row.boundary and row.boundary.before:
            return row
        sources = (r for r in (self._attempt.nearest(row), earlier) if r and row.repeats(r))
        inherited = next(filter(None, (_inherited(row, source) for source in sources)), None)
        return replace(row, boundary=inherited or row.boundary)

    def _repeated(self, row: Row) -> Row | None:
        earlier = self.counterpart(row)
        return earlier if earlier and row.repeats(earlier) else None


def read_baseline_files(paths: Iterable[Path]) -> list[Results]:
    return list(map(read_results, result_files(paths)))


def _version(row: Row) -> Version:
    return Version.of(row.result.iree)


def _began_to_fail(row: Row, earlier: Row) -> bool:
    """A baseline of a newer version says nothing of that, and `changed` is a finding already."""
    return (
        row.status in (Status.KNOWN, Status.REGRESSED)
        and row.result.outcome.is_failure
        and earlier.result.outcome is Outcome.PASS
        and earlier.status is not Status.SKIPPED
        and _version(earlier) <= _version(row)
    )


def _as_finding(row: Row, earlier: Row) -> Row:
    now, then = row.result, earlier.result
    first = now.fingerprint.needs_device and bool(then.not_run or then.emulated != now.emulated)
    if row.status is Status.REGRESSED and not row.unrecorded:
        return row if first or earlier.digest != row.digest else _with_pass_on(row, then.iree)
    if first:
        how = "run on the emulator" if then.emulated else "run on a GPU" if then.ran else "compiled"
        reason = f"first execution: in the baseline, on {then.iree}, it was only {how}"
    else:
        reason = f"it passed in the baseline, on {then.iree}"
        reason += ", before the repro was edited" * (earlier.digest != row.digest)
    if row.status is Status.KNOWN:
        reason += f"; the failure is known ({row.reason})"
    elif row.first_execution and first:
        return row
    row = replace(
        row, status=Status.REGRESSED, reason=reason, unrecorded=first, first_execution=first
    )
    return row if first or earlier.digest != row.digest else _with_pass_on(row, then.iree)


def _with_pass_on(row: Row, name: str) -> Row:
    versions = map(Version.of, filter(None, (row.passed_on, name)))
    older = [version for version in versions if version.published and version < _version(row)]
    return replace(row, passed_on=max(older).name) if older else row


def _inherited(row: Row, earlier: Row) -> Boundary | None:
    """None where the bug may have gone and come back since, or the boundary may lie ahead."""
    then, now = _version(earlier), _version(row)
    passed_over = any(then < release < now for release in RELEASES)
    if not earlier.boundary or not earlier.boundary.before or row.digest != earlier.digest:
        return None
    return None if passed_over or now < then else earlier.boundary
