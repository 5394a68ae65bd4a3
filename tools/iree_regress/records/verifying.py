"""Comparing golden/ with a fresh run and with live torch."""

from collections.abc import Iterator, Sequence

from iree_regress.evaluation.result import Result
from iree_regress.records.record import Record
from iree_regress.records.status import assess, fails_as_recorded
from iree_regress.reference.compare import disagreement
from iree_regress.reference.oracle import live_values
from iree_regress.reference.stored import stored_values
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault


def difference_from_record(result: Result, record: Record) -> str:
    """Empty if the record is right, or this machine cannot tell."""
    entries = record.variant(result.requested, result.flags)
    entry = next((entry for entry in entries if entry.version.name == result.iree), None)
    if result.skip and not result.recordable:
        return ""
    if not entries and not record.builds:
        return f"{result.outcome}, but there is no record"
    if not entry or (entry.executed and result.not_run) or entry.emulated != result.emulated:
        assessment = assess(result, record)
        return f"{result.outcome}, {assessment.reason}" if assessment.status.fails_the_run else ""
    if entry.outcome is not result.outcome:
        return f"{result.outcome}, but recorded as {entry.outcome}"
    same = fails_as_recorded(result, entry) and entry.fingerprint.fails_no_more_than(
        result.fingerprint
    )
    if entry.outcome.is_failure and not same:
        was = entry.diagnosis.partition("\n")[0]
        return f"{result.outcome}, but recorded with another cause ({was})"
    return ""


def departures_from_torch(repros: Sequence[Repro]) -> Iterator[tuple[Repro, str]]:
    """Each repro whose stored values are not what torch gives now."""
    numeric = [(repro, repro.references[0]) for repro in repros if repro.references]
    stored = [(repro, path, stored_values(repro, path)) for repro, path in numeric]
    live = live_values([path for _, path, values in stored if values], use_cache=False)
    for repro, path, values in stored:
        if not values:
            continue
        if isinstance(now := live[path], Fault):
            raise now
        if problem := disagreement(values, now):
            yield repro, f"its stored values are not torch's: {problem}"
