"""The status rule: an outcome, compared with the record."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.failures.fingerprint import as_recorded
from iree_regress.records.record import Entry, Record
from iree_regress.repro.fixes import Fix
from iree_regress.toolchain.releases import is_release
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
    """The entry that it was compared with."""
    unrecorded: bool = False
    """It should pass and does not, but no record shows that it ever did."""
    fix: Fix | None = None
    """The FIX line that decided, in place of the record."""

    @property
    def label(self) -> str:
        return label_of(self.status, unrecorded=self.unrecorded)


def label_of(status: Status, *, unrecorded: bool) -> str:
    """The status, for a reader. What never passed has not regressed."""
    return "fails" if unrecorded else str(status)


def entries_for(record: Record, target: str, flags: tuple[str, ...]) -> tuple[list[Entry], bool]:
    """The entries that a variant is compared with, and whether they are those of its family."""
    own = record.variant(target, flags)
    family = target.partition(":")[0]
    borrowed = own or record.variant(target) or record.variant(family)
    if not borrowed and family in FAMILIES:
        borrowed = record.variant(f"{family}:{FAMILIES[family].default_chip}")
    return borrowed, bool(borrowed) and not own


def build_for(record: Record, target: str, flags: tuple[str, ...]) -> Entry | None:
    """The recorded build that a variant's builds and nightlies are compared with."""
    builds = Record(entries=tuple(record.current_builds().values()))
    return next(iter(entries_for(builds, target, flags)[0]), None)


def pending_fix(result: Result, record: Record) -> Fix | None:
    """A FIX line that this toolchain has to bear out, since no release after it is recorded."""
    version = Version.of(result.iree)
    entries = [
        entry
        for entry in entries_for(record, result.requested, result.flags)[0]
        if entry.outcome is not Outcome.UNSUPPORTED
        and not (entry.not_run and result.fingerprint.needs_device)
    ]
    if version.published and any(entry.version == version for entry in entries):
        return None
    for fix in map(Fix.parse, reversed(result.fixes)):
        has_it = fix.is_in(version) or (fix.may_be_in(version) and result.outcome is Outcome.PASS)
        if has_it and not any(is_release(e.version) and e.version > fix.after for e in entries):
            return fix
    return None


def fails_as_recorded(result: Result, entry: Entry) -> bool:
    setting = (result.requested, result.flags), result.ran_on
    same_setting = (entry.variant, entry.ran_on) == setting and not entry.outdated
    return as_recorded(result.fingerprint, entry.fingerprint, same_setting=same_setting)


def assess(result: Result, record: Record) -> Assessment:
    if result.skip:
        return Assessment(result, Status.SKIPPED, result.skip)
    assessment = _assess_by_record(result, record)
    fix = pending_fix(result, record)
    return _assess_by_fix(assessment, fix) if fix else assessment


def _assess_by_fix(by_record: Assessment, fix: Fix) -> Assessment:
    result, was = by_record.result, by_record.expected
    if by_record.status is Status.FIXED:
        return Assessment(result, Status.OK, fix=fix)
    if not result.outcome.is_failure or (by_record.unrecorded and not result.reproduced):
        return by_record
    if by_record.status is Status.REGRESSED and was and not was.commit and not result.reproduced:
        return by_record
    is_another = by_record.status is Status.KNOWN and not result.reproduced
    if is_another and was and was.flags:  # No condition can leave out a variant with flags.
        return by_record
    reason = f"it has to pass, by FIX: {fix}"
    if is_another:
        reason += f"; this is another failure ({by_record.reason})"
    return Assessment(result, Status.REGRESSED, reason, fix=fix)


def _assess_by_record(result: Result, record: Record) -> Assessment:
    entries, borrowed = entries_for(record, result.requested, result.flags)
    version = Version.of(result.iree)
    near = _nearest(entries, version)
    build = build_for(record, result.requested, result.flags)
    if build and build.after and version > build.after and not is_release(version):
        if result.outcome is Outcome.UNSUPPORTED:
            return Assessment(result, Status.STALE, f"IREE {build.version} still took it")
        if not version.published:
            near = _with_build(near, build)
            borrowed = borrowed if build not in near else build.variant != Entry.of(result).variant
        elif result.outcome.is_failure:  # A nightly that passes may be older than the bug.
            near = [*near, build]
    elif build and not entries and result.outcome is Outcome.UNSUPPORTED:
        return Assessment(result, Status.SKIPPED, result.headline)
    if result.outcome is Outcome.UNSUPPORTED:
        return _assess_refusal(result, version, entries, near)
    if result.outcome is Outcome.PASS:
        return _assess_pass(result, near, borrowed)
    return _assess_first_execution(result, near, record) or _assess_failure(result, near)


def _with_build(near: Sequence[Entry], build: Entry) -> list[Entry]:
    """A build that passes takes no release's place: only a FIX line says that a bug is gone."""
    if build.outcome.is_failure:
        return [build, *(entry for entry in near if entry.outcome.is_failure)]
    return [entry for entry in near if entry.outcome is not Outcome.UNSUPPORTED] or [build]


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
        return Assessment(result, Status.SKIPPED, result.headline)
    return _unexpected(result, near)


def _assess_pass(result: Result, near: Sequence[Entry], borrowed: bool) -> Assessment:
    failures = [entry for entry in near if entry.outcome.is_failure]
    passes = [entry for entry in near if entry.outcome is Outcome.PASS]
    if not passes and (hidden := _why_unseen(result, failures, has_record=bool(near))):
        return Assessment(result, Status.SKIPPED, hidden)
    if not near and result.xfail:
        return Assessment(result, Status.FIXED, "it passes, though XFAIL says that it fails")
    if borrowed or passes or not failures:
        return Assessment(result, Status.OK, expected=next(iter(passes), None))
    return Assessment(result, Status.FIXED, _recorded(failures[0]), failures[0])


def _why_unseen(result: Result, failures: Sequence[Entry], *, has_record: bool) -> str:
    """Why this pass does not show that the bug is gone."""
    at_run_time = bool(failures) and all(entry.fingerprint.needs_device for entry in failures)
    if (result.not_run and at_run_time) or (result.needs_device and not has_record):
        return f"the bug needs a run, and there is {result.not_run}"
    if not at_run_time or any(entry.emulated == result.emulated for entry in failures):
        return ""
    if result.emulated:
        return f"{_recorded(failures[0])} on a GPU, and the emulator does not show it"
    steady = [m for m in failures[0].fingerprint.mismatches.values() if not m.varies]
    return "" if steady else f"{_recorded(failures[0])}, and a GPU may hide it"


def _assess_first_execution(
    result: Result, near: Sequence[Entry], record: Record
) -> Assessment | None:
    """Where the record has only compiled it, a failure at run time is news, but no change."""
    at_run_time = [failure for failure in result.failures if failure.outcome.needs_device]
    before = {failure.subject for failure in result.failures if failure not in at_run_time}
    compiled = [e for e in near if e.not_run and before <= set(e.fingerprint.failing)]
    if not at_run_time or not compiled or any(entry.executed for entry in near):
        return None
    reason = f"first execution: on {compiled[0].version} it was compiled, and never run"
    of_the_bug = {s for e in record.all_entries if e.reproduced for s in e.fingerprint.failing}
    if any(failure.described for failure in at_run_time) and all(
        failure.described or failure.subject in of_the_bug for failure in at_run_time
    ):
        return Assessment(result, Status.KNOWN, reason)
    return Assessment(result, Status.REGRESSED, reason, unrecorded=True)


def _assess_failure(result: Result, near: Sequence[Entry]) -> Assessment:
    for entry in near:
        if fails_as_recorded(result, entry):
            guessed = result.fingerprint.assertion and not result.fingerprint.quoted
            remark = "; the assertion is taken for that failure" if guessed else ""
            return Assessment(result, Status.KNOWN, _recorded(entry) + remark, entry)
        unchecked = result.not_run and entry.outcome.needs_device
        if unchecked and result.fingerprint.fails_no_more_than(entry.fingerprint):
            return Assessment(result, Status.KNOWN, f"{_recorded(entry)}, as far as checked", entry)
    if not near and result.xfail:
        if result.reproduced:
            return Assessment(result, Status.KNOWN, "XFAIL")
        return Assessment(result, Status.CHANGED, "XFAIL expects the failure that BUG describes")
    return _unexpected(result, near)


def _unexpected(result: Result, near: Sequence[Entry]) -> Assessment:
    supported = [entry for entry in near if entry.outcome is not Outcome.UNSUPPORTED] or near
    if not supported:
        reason = "with no record, it is expected to pass"
        return Assessment(result, Status.REGRESSED, reason, unrecorded=True)
    entry = supported[0]
    status = Status.CHANGED if entry.outcome.is_failure else Status.REGRESSED
    return Assessment(result, status, _recorded(entry), entry)


def _recorded(entry: Entry) -> str:
    where = " on the emulator" if entry.emulated else ""
    return f"recorded as {entry.outcome} on {entry.version}{where}"
