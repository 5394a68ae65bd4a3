"""What a record proves about its repro."""

import itertools
from enum import StrEnum

from iree_regress.failures.failure import Outcome
from iree_regress.records.record import Entry, Record
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import DEFAULT_TARGETS, NO_TARGET
from iree_regress.toolchain.versions import Version


class Proof(StrEnum):
    PROVEN = "proven"
    OPEN = "open"
    CONTROL = "control"
    GUARD = "guard"
    UNRECORDED = "unrecorded"


def proof_of(repro: Repro, record: Record) -> Proof:
    if not record.all_entries:
        return Proof.UNRECORDED
    if repro.named("EXPECT") and not any(entry.fingerprint.bugs for entry in record.all_entries):
        return Proof.CONTROL
    if any(map(_shows_a_fix, record.timelines().values())):
        return Proof.PROVEN
    return Proof.OPEN if any(entry.reproduced for entry in record.all_entries) else Proof.GUARD


def default_entries(record: Record) -> list[Entry]:
    """Those of the default targets, with no extra flags."""
    return [e for target in (*DEFAULT_TARGETS, str(NO_TARGET)) for e in record.variant(target)]


def fails_on(record: Record) -> list[Version]:
    return sorted({entry.version for entry in default_entries(record) if entry.reproduced})


def failing_builds(record: Record) -> list[Entry]:
    """Those that reproduced on a default target with no extra flags."""
    return [e for e in default_entries(Record(entries=record.builds)) if e.reproduced]


def passes_on(record: Record) -> list[Version]:
    """The releases where it passes on a default target and fails on none."""
    entries = default_entries(record)
    passing = {entry.version for entry in entries if entry.outcome is Outcome.PASS}
    return sorted(passing - {entry.version for entry in entries if entry.outcome.is_failure})


def _shows_a_fix(entries: list[Entry]) -> bool:
    return any(
        bad.reproduced
        and good.outcome is Outcome.PASS
        and (good.ran or not bad.ran or not bad.outcome.needs_device or _is_refused_cleanly(good))
        for bad, good in itertools.combinations(entries, 2)
    )


def _is_refused_cleanly(entry: Entry) -> bool:
    """A pass has a diagnosis only where it met an EXPECT line, and then nothing is left to run."""
    return bool(entry.diagnosis)
