"""What a record proves about its repro."""

import itertools
from enum import StrEnum

from iree_regress.failures.failure import Outcome
from iree_regress.records.record import Entry, Record
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import DEFAULT_TARGETS, NO_TARGET
from iree_regress.toolchain.versions import Version

_USUAL_TARGETS = (*DEFAULT_TARGETS, str(NO_TARGET))
GUARD_TAG = "guard"
"""What an old release cannot do with this repro is a limit of that release, and no bug."""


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
    shown = {v: es for v, es in record.timelines().items() if any(e.reproduced for e in es)}
    if not shown or GUARD_TAG in repro.tags:
        return Proof.GUARD
    usual = [shown[target, ()] for target in _USUAL_TARGETS if (target, ()) in shown]
    timelines = usual or list(shown.values())
    is_fixed = any(map(_shows_a_fix, timelines)) and not any(map(_ends_with_the_bug, timelines))
    return Proof.PROVEN if is_fixed else Proof.OPEN


def filecheck_is_proven(repro: Repro, record: Record) -> bool:
    """A FileCheck fails on the last release with the bug, and the next release passes."""
    checks = {
        f"RUN {number}"
        for number, line in enumerate(repro.named("RUN"), 1)
        if "FileCheck" in line.value
    }
    return any(
        bad.reproduced
        and checks.intersection(bad.fingerprint.failing)
        and good.outcome is Outcome.PASS
        and not (bad.outdated or good.outdated)
        for target in _USUAL_TARGETS
        for bad, good in itertools.pairwise(record.variant(target))
    )


def default_entries(record: Record) -> list[Entry]:
    """Those of the default targets, with no extra flags."""
    return [e for target in _USUAL_TARGETS for e in record.variant(target)]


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
        bad.reproduced and good.outcome is Outcome.PASS and _could_show(good, bad)
        for bad, good in itertools.combinations(entries, 2)
    )


def _ends_with_the_bug(entries: list[Entry]) -> bool:
    """Since it last showed, no release has got far enough to show that it is gone."""
    last = max(index for index, entry in enumerate(entries) if entry.reproduced)
    return not any(
        later.outcome is not Outcome.UNSUPPORTED and _could_show(later, entries[last])
        for later in entries[last + 1 :]
    )


def _could_show(later: Entry, bad: Entry) -> bool:
    return (
        later.ran or not bad.ran or not bad.fingerprint.needs_device or _is_refused_cleanly(later)
    )


def _is_refused_cleanly(entry: Entry) -> bool:
    """A pass has a diagnosis only where it met an EXPECT line, and then nothing is left to run."""
    return entry.outcome is Outcome.PASS and bool(entry.diagnosis)
