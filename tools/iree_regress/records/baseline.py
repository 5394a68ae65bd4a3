"""An earlier run, looked up by lane, since its toolchain is seldom tonight's."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Self

from iree_regress.records.results_file import read_results, result_files
from iree_regress.records.rows import Boundary, LaneKey, Row
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.versions import Version


class Baseline:
    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self.rows = list(rows)
        self._lanes: dict[LaneKey, list[Row]] = defaultdict(list)
        for row in self.rows:
            self._lanes[row.lane].append(row)

    @classmethod
    def read(cls, paths: Iterable[Path]) -> Self:
        return cls(row for path in result_files(paths) for row in read_results(path).results)

    def counterpart(self, row: Row) -> Row | None:
        """That of the same lane and version, else of the nearest older one, else of the newest."""
        version = Version.of(row.result.iree)

        def nearness(other: Row) -> tuple[bool, bool, Version]:
            theirs = Version.of(other.result.iree)
            return other.result.iree == row.result.iree, theirs <= version, theirs

        return max(self._lanes.get(row.lane, []), key=nearness, default=None)

    def is_new(self, row: Row) -> bool:
        earlier = self.counterpart(row)
        return not (earlier and row.repeats(earlier))

    def continued(self, row: Row, today: str) -> Row:
        """A finding with its first day and, if it has none as good, the boundary found before."""
        if not row.status.fails_the_run:
            return row
        earlier = self.counterpart(row)
        if not (earlier and row.repeats(earlier)):
            return replace(row, since=row.since or today)
        own = row.boundary if row.boundary and row.boundary.before else None
        boundary = own or _inherited(row, earlier) or row.boundary
        return replace(row, since=earlier.since, boundary=boundary)


def _inherited(row: Row, earlier: Row) -> Boundary | None:
    """None where the bug may have gone and come back since, or the boundary may lie ahead."""
    then, now = Version.of(earlier.result.iree), Version.of(row.result.iree)
    passed_over = any(then < release < now for release in RELEASES)
    if not earlier.boundary or not earlier.boundary.before or row.digest != earlier.digest:
        return None
    return None if passed_over or now < then else earlier.boundary
