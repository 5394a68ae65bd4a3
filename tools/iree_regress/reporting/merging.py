"""Several result files as one run, and the parts that it lacks."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from iree_regress.records.results_file import Results, Shard
from iree_regress.records.rows import Row
from iree_regress.running.results import all_skipped


def merge(parts: Sequence[Results]) -> Results:
    """Where two files have one job, a finding wins, and then the better execution."""
    rows: dict[object, Row] = {}
    for row in (row for part in parts for row in part.results):
        key = (row.key, row.result.iree)
        rows[key] = max(rows.get(key, row), row, key=_weight)
    return Results(
        tuple(sorted(rows.values(), key=lambda row: (row.key, row.result.iree))),
        tuple(dict.fromkeys(fault for part in parts for fault in part.faults)),
        any(part.interrupted for part in parts),
        tuple(dict.fromkeys(departure for part in parts for departure in part.departures)),
        tuple(sorted({shard for part in parts for shard in part.shards})),
        ", ".join(sorted({part.suite for part in parts if part.suite})),
        max((part.date for part in parts), default=""),
    )


def gaps(results: Results) -> list[str]:
    """Why this is less than a whole run, beside the faults that it lists itself."""
    found = missing_shards(results.shards)
    if results.interrupted:
        found.append("a run was interrupted before it had finished")
    if not results.results and not results.faults:
        found.append("there are no results: no run got as far as writing any")
    if not results.faults and (why := all_skipped(results.results)):
        found.append(why)
    return found


def missing_shards(shards: Iterable[Shard]) -> list[str]:
    plans: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for shard in shards:
        plans[shard.count][shard.plan].add(shard.index)
    messages = []
    for count, by_plan in plans.items():
        every = set(range(1, count + 1))
        # A shard that stopped before it had a plan has a fault of its own.
        stopped = by_plan.pop("", set())
        if absent := every.difference(stopped, *by_plan.values()):
            messages.append(f"missing shard: no results from {_names(absent, count)}")
        if len(by_plan) > 1 and any(have | stopped != every for have in by_plan.values()):
            sets = " and ".join(f"({_names(have, count)})" for have in by_plan.values())
            messages.append(
                f"the shards {sets} split different lists of jobs, so some jobs may have run "
                "nowhere: give each shard the same corpus, options and IREE version"
            )
    return messages


def _names(indices: set[int], count: int) -> str:
    return ", ".join(f"{index}/{count}" for index in sorted(indices))


def _weight(row: Row) -> tuple[bool, ...]:
    """A device has the last word on values that only the emulator finds wrong. But a device may
    hide a race, a read of uninitialised memory or a stray access, so those findings stand."""
    result, is_finding = row.result, row.status.fails_the_run
    steady = all(f.mismatch and not (f.mismatch.varies or f.race) for f in result.failures)
    executed = result.ran or result.outcome.needs_device
    on_a_device = executed and not result.emulated
    yields = result.emulated and steady
    return is_finding and not yields, on_a_device, is_finding, executed, not result.skip
