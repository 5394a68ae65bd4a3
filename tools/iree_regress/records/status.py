"""The status rule: an outcome, held against the record."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from iree_regress.evaluation.result import Outcome, Result
from iree_regress.records.record import Entry, Record
from iree_regress.toolchain.targets import FAMILIES
from iree_regress.toolchain.versions import Version


class Status(StrEnum):
    OK = "ok"
    KNOWN = "known"
    SKIPPED = "skipped"
    REGRESSED = "regressed"
    FIXED = "fixed"
    CHANGED = "changed"
    STALE = "stale"

    @property
    def fails_the_run(self) -> bool:
        return self not in (Status.OK, Status.KNOWN, Status.SKIPPED)


@dataclass(frozen=True)
class Assessment:
    result: Result
    status: Status
    reason: str = ""
    expected: Entry | None = None
    """The entry that it was held against."""


def entries_for(record: Record, target: str, flags: tuple[str, ...]) -> tuple[list[Entry], bool]:
    """The entries that a lane is held against, and whether they are borrowed from its family."""
    own = record.lane(target, flags)
    family = target.partition(":")[0]
    borrowed = own or record.lane(target) or record.lane(family)
    if not borrowed and family in FAMILIES:
        borrowed = record.lane(f"{family}:{FAMILIES[family].default_chip}")
    return borrowed, bool(borrowed) and not own


def fails_as_recorded(result: Result, entry: Entry) -> bool:
    return (
        (result.outcome, result.reproduced) == (entry.outcome, entry.reproduced)
        and set(result.failing) <= set(entry.failing)
        and (bool(result.bugs) or result.signature == entry.signature)
    )


def assess(result: Result, record: Record) -> Assessment:
    if result.skip:
        return Assessment(result, Status.SKIPPED, result.skip)
    entries, borrowed = entries_for(record, result.requested, result.flags)
    version = Version.of(result.iree)
    near = _nearest(entries, version)
    if result.outcome is Outcome.UNSUPPORTED:
        return _assess_refusal(result, version, entries, near)
    if result.outcome is Outcome.PASS:
        return _assess_pass(result, near, borrowed)
    return _assess_failure(result, near)


def _nearest(entries: Sequence[Entry], version: Version) -> list[Entry]:
    """The entry of this version, or else its neighbours, the older first."""
    older = [entry for entry in entries if entry.version < version]
    newer = [entry for entry in entries if entry.version > version]
    return [entry for entry in entries if entry.version == version] or older[-1:] + newer[:1]


def _assess_refusal(
    result: Result, version: Version, entries: Sequence[Entry], near: Sequence[Entry]
) -> Assessment:
    took_it = [entry.version for entry in entries if entry.outcome is not Outcome.UNSUPPORTED]
    if not entries:
        return Assessment(result, Status.STALE, "it is refused, and has no record that says so")
    if took_it and max(took_it) <= version:
        return Assessment(result, Status.STALE, f"IREE {max(took_it)} still took it")
    too_old = version < entries[0].version
    if too_old or any(entry.outcome is Outcome.UNSUPPORTED for entry in near):
        return Assessment(result, Status.SKIPPED, result.diagnosis.partition("\n")[0])
    return _unexpected(result, near)


def _assess_pass(result: Result, near: Sequence[Entry], borrowed: bool) -> Assessment:
    failures = [entry for entry in near if entry.outcome.is_failure]
    passes = [entry for entry in near if entry.outcome is Outcome.PASS]
    unseen = Assessment(
        result, Status.SKIPPED, f"the bug needs a run, and there is {result.not_run}"
    )
    if result.not_run and failures and not passes and all(e.outcome.needs_device for e in failures):
        return unseen
    if not near and result.needs_device:
        return unseen
    if not near and result.xfail:
        return Assessment(result, Status.FIXED, "it passes, though XFAIL says that it fails")
    if borrowed or passes or not failures:
        return Assessment(result, Status.OK, expected=next(iter(passes), None))
    return Assessment(result, Status.FIXED, _recorded(failures[0]), failures[0])


def _assess_failure(result: Result, near: Sequence[Entry]) -> Assessment:
    for entry in near:
        if fails_as_recorded(result, entry):
            return Assessment(result, Status.KNOWN, _recorded(entry), entry)
        if (
            result.not_run
            and entry.outcome.needs_device
            and set(result.failing) <= set(entry.failing)
        ):
            return Assessment(result, Status.KNOWN, f"{_recorded(entry)}, as far as checked", entry)
    if not near and result.xfail:
        if result.reproduced:
            return Assessment(result, Status.KNOWN, "XFAIL")
        return Assessment(result, Status.CHANGED, "XFAIL expects the failure that BUG describes")
    return _unexpected(result, near)


def _unexpected(result: Result, near: Sequence[Entry]) -> Assessment:
    telling = [entry for entry in near if entry.outcome is not Outcome.UNSUPPORTED] or near
    if not telling:
        return Assessment(result, Status.REGRESSED, "with no record, it is expected to pass")
    entry = telling[0]
    status = Status.CHANGED if entry.outcome.is_failure else Status.REGRESSED
    return Assessment(result, status, _recorded(entry), entry)


def _recorded(entry: Entry) -> str:
    return f"recorded as {entry.outcome} on {entry.version}"
