"""Putting results into a record, without hiding a regression."""

from collections.abc import Sequence
from dataclasses import replace

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.records.record import Entry, Record, in_order, load_record
from iree_regress.records.status import entries_for
from iree_regress.reference.oracle import live_values, store_values, stored_values
from iree_regress.repro.corpus import check_writable
from iree_regress.repro.digests import repro_digest
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.locks import locked


def hidden_regressions(record: Record, results: Sequence[Result]) -> list[Result]:
    """The results that would turn a lane's newest pass into a failure."""
    hidden = []
    for result in results:
        new = Entry.of(result)
        entries, _ = entries_for(record, new.target, new.flags)
        telling = [entry for entry in entries if entry.outcome is not Outcome.UNSUPPORTED]
        if new.outcome.needs_device:  # A module that was never run has not passed its run.
            telling = [entry for entry in telling if not entry.not_run]
        passes = [entry for entry in telling if entry.outcome is Outcome.PASS]
        if not passes or new.outcome is Outcome.PASS or result.skip:
            continue
        replaces_it = new.version == passes[-1].version
        follows_it = new.version > passes[-1].version and passes[-1] is telling[-1]
        if replaces_it or (follows_it and new.outcome.is_failure):
            hidden.append(result)
    return hidden


def merged(
    record: Record, results: Sequence[Result], digest: str, *, accept: bool = False
) -> Record:
    edited = record.digest != digest
    entries = {
        (entry.variant, entry.version): replace(entry, outdated=entry.outdated or edited)
        for entry in record.entries
    }
    for result in results:
        new = Entry.of(result)
        old = entries.get((new.variant, new.version))
        # With --accept, a run of an earlier text need not hold the record back for ever.
        weaker = old and new.evidence < old.evidence and (result.not_run or result.emulated)
        if old and weaker and not (old.outdated and accept):
            continue
        entries[new.variant, new.version] = new
    costs = [result.metrics.get("compile-seconds", 0.0) for result in results[-4:]]
    seconds = record.seconds if record.seconds and not edited else round(max(costs, default=0), 1)
    return Record(digest, in_order(list(entries.values())), seconds, record.path)


def record_results(
    repro: Repro, results: Sequence[Result], *, accept: bool = False
) -> list[Result]:
    """Write them to golden/. If some need `accept`, nothing is written, and those are returned."""
    assert repro.corpus
    check_writable(repro.corpus)
    if repro.edited:
        raise Fault(f"{repro.path} was edited while it ran, so it is not recorded: run it again")
    results = [result for result in results if result.recordable]
    with locked(repro.corpus / "repros"):
        record = load_record(repro)
        if not accept and (hidden := hidden_regressions(record, results)):
            return hidden
        if results:
            assert record.path
            new = merged(record, results, repro_digest(repro), accept=accept)
            write_atomically(record.path, new.to_text())
    return []


def record_values(repros: Sequence[Repro]) -> None:
    """Store torch's values, where golden/ lacks them or has them from another reference."""
    for repro in repros:
        if not repro.corpus:
            raise Fault(f"{repro.path} is not in a repros/ folder, so it has no record")
        check_writable(repro.corpus)
    lacking = [repro for repro in repros if not _has_values(repro)]
    live = live_values([repro.references[0] for repro in lacking if repro.references])
    for repro in lacking:
        values = live[repro.references[0]] if repro.references else None
        if isinstance(values, Fault):
            raise values
        store_values(repro, values)


def _has_values(repro: Repro) -> bool:
    try:
        return bool(repro.references and stored_values(repro, repro.references[0]))
    except Fault:
        return False
