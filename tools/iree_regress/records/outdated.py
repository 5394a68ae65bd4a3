"""Which entries of an edited repro have to be measured again before its record can be trusted."""

import itertools
from collections.abc import Hashable
from dataclasses import replace

from iree_regress.failures.failure import Outcome
from iree_regress.records.proof import default_entries
from iree_regress.records.record import Entry, Record, Variant
from iree_regress.toolchain.releases import is_release
from iree_regress.toolchain.versions import Version


def as_of(record: Record, digest: str) -> Record:
    """The record as it stands for the text with this digest."""
    if record.digest == digest:
        return record
    return replace(
        record,
        digest=digest,
        mutated=False,
        entries=tuple(replace(entry, outdated=True) for entry in record.entries),
        builds=tuple(replace(entry, outdated=True) for entry in record.builds),
    )


def to_measure(record: Record) -> list[tuple[Variant, Version]]:
    """The outdated ones among the newest release and both sides of each change.

    A boundary that has moved shows as a change between a fresh entry and an outdated one, so
    asking again after each round follows it to its new place.
    """
    usual = default_entries(record)
    if all(entry.outcome is Outcome.UNSUPPORTED for entry in usual):  # Such as `TARGETS: vulkan`.
        usual = list(record.entries)
    needed: list[Entry] = []
    for entries in Record(entries=tuple(usual)).variants().values():
        needed += [entry for entry in entries if is_release(entry.version)][-1:] or entries[-1:]
        for older, newer in itertools.pairwise(entries):
            needed += [older, newer] if _kind(older) != _kind(newer) else []
    return list(dict.fromkeys((e.variant, e.version) for e in needed if e.outdated))


def _kind(entry: Entry) -> Hashable:
    """Without the failure's words, which an edit of a CHECK line changes on every release."""
    return entry.outcome, entry.reproduced, entry.fingerprint.bugs
