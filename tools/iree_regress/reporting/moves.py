"""What differs from the baseline without being a finding."""

from collections import defaultdict
from collections.abc import Sequence

from iree_regress.records.baseline import Baseline
from iree_regress.records.rows import Row
from iree_regress.records.status import Status


def find_moves(rows: Sequence[Row], baseline: Baseline) -> dict[str, list[Row]]:
    """The rows of each kind of move, by its description."""
    moves = defaultdict(list)
    for row in rows if baseline.rows else ():
        if not row.status.fails_the_run and (move := _move(row, baseline.counterpart(row))):
            moves[move].append(row)
    tonight = {row.lane for row in rows}
    for earlier in baseline.rows:
        if earlier.lane not in tonight:
            moves["In the baseline, but not evaluated now"].append(earlier)
    return dict(sorted(moves.items(), reverse=True))


def count_unchecked(rows: Sequence[Row], baseline: Baseline) -> int:
    """The results that say less than in the baseline: skipped now, or no longer executed."""
    pairs = ((row, baseline.counterpart(row)) for row in rows)
    return sum(
        (row.status is Status.SKIPPED and earlier.status is not Status.SKIPPED)
        or bool(earlier.result.ran and row.result.not_run)
        for row, earlier in pairs
        if earlier
    )


def _move(row: Row, earlier: Row | None) -> str:
    if not earlier:
        return "Added since the baseline"
    if earlier.status is not row.status:
        return f"Was {earlier.status}, now {row.status}"
    if earlier.result.ran and row.result.not_run:
        return "Was run on a device, now only compiled"
    return ""
