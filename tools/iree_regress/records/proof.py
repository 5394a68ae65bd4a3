"""What a record proves about its repro."""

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
    if not record.entries:
        return Proof.UNRECORDED
    if repro.named("EXPECT") and not any(entry.fingerprint.bugs for entry in record.entries):
        return Proof.CONTROL
    if any(_shows_a_fix(lane) for lane in record.variants().values()):
        return Proof.PROVEN
    return Proof.OPEN if any(entry.reproduced for entry in record.entries) else Proof.GUARD


def default_entries(record: Record) -> list[Entry]:
    """Those of the default targets, with no extra flags."""
    return [e for target in (*DEFAULT_TARGETS, str(NO_TARGET)) for e in record.variant(target)]


def fails_on(record: Record) -> list[Version]:
    return sorted({entry.version for entry in default_entries(record) if entry.reproduced})


def passes_on(record: Record) -> list[Version]:
    """The releases where it passes on a default target and fails on none."""
    entries = default_entries(record)
    passing = {entry.version for entry in entries if entry.outcome is Outcome.PASS}
    return sorted(passing - {entry.version for entry in entries if entry.outcome.is_failure})


def _shows_a_fix(lane: list[Entry]) -> bool:
    return any(
        bad.reproduced
        and good.outcome is Outcome.PASS
        and good.version > bad.version
        and (good.ran or not bad.ran or not bad.outcome.needs_device or _is_refused_cleanly(good))
        for bad in lane
        for good in lane
    )


def _is_refused_cleanly(entry: Entry) -> bool:
    """A pass has a diagnosis only where it met an EXPECT line, and then nothing is left to run."""
    return bool(entry.diagnosis)
