"""Putting results into a record, without hiding a regression."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.records.outdated import as_of
from iree_regress.records.record import (
    Entry,
    Record,
    check_reference_is_there,
    in_order,
    load_record,
)
from iree_regress.records.status import Status, assess, entries_for, pending_fix
from iree_regress.reference.compare import disagreement
from iree_regress.reference.installed_torch import torch_version
from iree_regress.reference.oracle import live_values
from iree_regress.reference.stored import may_be_stale, stored_form, stored_values
from iree_regress.reference.values import Values
from iree_regress.repro.corpus import check_writable
from iree_regress.repro.digests import repro_digest
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.locks import locked
from iree_regress.system.reads import Reads
from iree_regress.toolchain.releases import RELEASES, is_release
from iree_regress.toolchain.versions import Version


def hidden_regressions(record: Record, results: Sequence[Result]) -> list[Result]:
    """The results that would turn a variant's newest pass into a failure, or overrule a FIX."""
    hidden = []
    for result in results:
        new = Entry.of(result)
        if new.commit:
            hidden += [result] * _build_would_hide(record, result)
            continue
        if record.all_entries and _overrules_a_fix(record, result, results):
            hidden.append(result)
            continue
        entries, _ = entries_for(record, new.target, new.flags)
        supported = [entry for entry in entries if entry.outcome is not Outcome.UNSUPPORTED]
        if new.fingerprint.needs_device:  # A module that was never run has not passed its run.
            supported = [entry for entry in supported if not entry.not_run]
        passes = [entry for entry in supported if entry.outcome is Outcome.PASS]
        if not passes or new.outcome is Outcome.PASS or result.skip:
            continue
        replaces_it = new.version == passes[-1].version
        follows_it = new.version > passes[-1].version and passes[-1] is supported[-1]
        if replaces_it or (follows_it and new.outcome.is_failure):
            hidden.append(result)
    return hidden


def _overrules_a_fix(record: Record, result: Result, results: Sequence[Result]) -> bool:
    if not result.outcome.is_failure or not (fix := pending_fix(result, record)):
        return False
    # Of a sweep, only the first release after the fix has to have it.
    variant, version = (result.requested, result.flags), Version.of(result.iree)
    others = (Version.of(r.iree) for r in results if (r.requested, r.flags) == variant)
    is_first = not any(is_release(other) and fix.after < other < version for other in others)
    return is_first and assess(result, record).status is Status.REGRESSED


def _build_would_hide(record: Record, result: Result) -> bool:
    """A build is how a BUG line that no release matches gets its first evidence."""
    if not result.outcome.is_failure:
        return False
    matched = {number for entry in record.all_entries for number in entry.fingerprint.bugs}
    # FIX outranks a recorded build, so one from before the fix hides nothing.
    if not set(result.bugs) <= matched or pending_fix(result, record):
        return False
    assessment = assess(result, record)
    return assessment.status is Status.REGRESSED and not assessment.unrecorded


def merged(
    record: Record, results: Sequence[Result], digest: str, *, accept: bool = False
) -> Record:
    edited = record.digest != digest
    record = as_of(record, digest)
    entries = {(entry.variant, entry.version): entry for entry in record.entries}
    for result in (result for result in results if not result.recorded_under):
        new = Entry.of(result)
        if not _is_outranked(result, entries.get((new.variant, new.version)), accept):
            entries[new.variant, new.version] = new
    builds, releases = list(record.builds), [v for _, v in entries if is_release(v)]
    for result in results:
        if result.recorded_under and result.outcome is not Outcome.UNSUPPORTED:
            builds = _with_build(builds, result, releases, accept)
    costs = [result.metrics.get("compile-seconds", 0.0) for result in results[-4:]]
    seconds = record.seconds if record.seconds and not edited else round(max(costs, default=0), 1)
    builds.sort(key=lambda entry: entry.variant)
    return replace(
        record, entries=in_order(entries.values()), seconds=seconds, builds=tuple(builds)
    )


def _is_outranked(result: Result, old: Entry | None, accept: bool) -> bool:
    # With --accept, a run of an earlier text need not hold the record back for ever.
    if not old or (old.outdated and accept):
        return False
    return Entry.of(result).evidence < old.evidence and bool(result.not_run or result.emulated)


def _with_build(
    builds: list[Entry], result: Result, releases: Sequence[Version], accept: bool
) -> list[Entry]:
    """A variant keeps its last build, and the last one that showed each BUG line's failure."""
    version = Version.of(result.iree)
    older = [v for v in releases if v < version] or [v for v in RELEASES if v < version]
    new = replace(Entry.of(result), after=max(older, default=RELEASES[0]))
    own = [entry for entry in builds if entry.variant == new.variant]
    if own and _is_outranked(result, own[-1], accept):
        return builds
    evidence = {e.fingerprint.bugs: e for e in (*own, new) if e.reproduced}.values()
    return [e for e in builds if e.variant != new.variant or (e in evidence and e != new)] + [new]


@dataclass(frozen=True)
class Snapshot:
    """A repro and its reference's values, from before the run that is to be recorded."""

    digest: str
    values: bytes | None = None
    """What golden/NAME.npz is to hold."""
    reads: Reads = field(default_factory=Reads)
    values_changed: bool = False
    """The stored ones were different, so the record's entries come of other expectations."""


def take_snapshots(repros: Sequence[Repro]) -> dict[Path, Snapshot]:
    """Runs each reference whose stored values are missing or out of date. Writes nothing."""
    for repro in repros:
        if not repro.corpus:
            raise Fault(f"{repro.path} is not in a repros/ folder, so it has no record")
        check_writable(repro.corpus)
    snapshots = {repro.path: Snapshot(repro_digest(repro)) for repro in repros}
    lacking = []
    for repro in repros:
        if not (golden := repro.golden(".npz")) or not repro.references:
            continue
        stored = stored_values(repro, repro.references[0])
        if stored and not (torch_version() and may_be_stale(stored, repro.references[0])):
            digest = snapshots[repro.path].digest
            snapshots[repro.path] = Snapshot(digest, golden.read_bytes(), stored.reads)
        else:
            lacking.append((repro, golden))
    live = live_values([repro.references[0] for repro, _ in lacking])
    for repro, golden in lacking:
        if isinstance(values := live[repro.references[0]], Fault):
            raise values
        snapshots[repro.path] = Snapshot(
            snapshots[repro.path].digest,
            stored_form(repro, repro.references[0], values),
            values.reads | Reads.of_paths([golden]),
            golden.exists() and bool(disagreement(Values.read(golden), values)),
        )
    return snapshots


def record_results(
    repro: Repro,
    results: Sequence[Result],
    before: Snapshot | None = None,
    *,
    accept: bool = False,
) -> list[Result]:
    """Write the record and the values. Results that need `accept` are returned, and then nothing
    is written."""
    before = before or take_snapshots([repro])[repro.path]
    results = [result for result in results if result.recordable]
    assert repro.corpus
    with locked(repro.corpus / "repros"):
        golden = repro.golden(".npz")
        assert golden
        # Another process may have recorded the same values meanwhile.
        is_stored = (golden.read_bytes() if golden.exists() else None) == before.values
        changed = before.reads.first_change(but=golden if is_stored else None)
        if changed or repro.edited or repro_digest(repro) != before.digest:
            what = changed or f"{repro.path}, or a file that it names,"
            raise Fault(f"{what} was edited while it ran, so it is not recorded: run it again")
        record = load_record(repro)
        check_reference_is_there(repro, record)
        if not accept and (hidden := hidden_regressions(record, results)):
            return hidden
        if not any(not r.recorded_under or r.outcome is not Outcome.UNSUPPORTED for r in results):
            return []
        assert record.path
        old = replace(record, digest="") if before.values_changed else record
        # The record first: after a kill, values that do not fit the reference are only passed over.
        write_atomically(record.path, merged(old, results, before.digest, accept=accept).to_text())
        if before.values is None:
            golden.unlink(missing_ok=True)
        elif not is_stored:
            write_atomically(golden, before.values)
    return []


def record_mutation(repro: Repro, can_fail: bool) -> None:
    """Only in a record of this very text; `lint` objects to any other."""
    if not repro.corpus:
        return
    check_writable(repro.corpus)
    with locked(repro.corpus / "repros"):
        record = load_record(repro)
        is_current = not repro.edited and record.digest == repro_digest(repro)
        if record.path and is_current and record.mutated != can_fail:
            write_atomically(record.path, replace(record, mutated=can_fail).to_text())
