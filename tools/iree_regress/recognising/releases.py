"""Whether a failure comes and goes with the same releases as a recorded bug."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.recognising.sighting import Rerun
from iree_regress.records.record import Entry
from iree_regress.toolchain.versions import Version


class State(Enum):
    BUG = "has the bug"
    PASSES = "passes"
    OTHER = "fails in another way"


def state_of(entry: Entry, has_bug: bool, needs_a_run: bool) -> State | None:
    """None where the release says nothing of the bug."""
    if has_bug:
        return State.BUG
    if entry.outcome is Outcome.UNSUPPORTED or (needs_a_run and entry.not_run):
        return None
    return State.PASSES if entry.outcome is Outcome.PASS else State.OTHER


@dataclass(frozen=True)
class Span:
    """Releases in a row that have a bug, and their neighbours. Silent ones are passed over."""

    before: Entry | None
    first: Entry
    last: Entry
    later: tuple[Entry, ...]
    """Up to the next release with the bug."""

    @property
    def fix(self) -> Entry | None:
        return next((entry for entry in self.later if entry.outcome is Outcome.PASS), None)

    def passing_around(self, version: Version) -> Entry | None:
        """The entry that shows this version to be without the bug, if there is one."""
        if self.fix and version >= self.fix.version:
            return self.fix
        if self.before and version <= self.before.version and self.before.outcome is Outcome.PASS:
            return self.before
        return None


def span_at(entries: Sequence[Entry], version: Version | None) -> Span | None:
    """Of one variant's entries: the last span that starts by this version, or else the first."""
    needs_a_run = any(entry.reproduced and entry.outcome.needs_device for entry in entries)
    telling = [entry for entry in entries if state_of(entry, entry.reproduced, needs_a_run)]
    bad = [n for n, entry in enumerate(telling) if entry.reproduced]
    if not (starts := [n for n in bad if n - 1 not in bad]):
        return None
    start = max((n for n in starts if not version or telling[n].version <= version), default=bad[0])
    end = next(n for n in bad if n >= start and n + 1 not in bad)
    stop = next((n for n in starts if n > end), None)
    before = telling[start - 1] if start else None
    return Span(before, telling[start], telling[end], tuple(telling[end + 1 : stop]))


@dataclass
class Comparison:
    """Of the program with the repro, on both sides of each end of a span."""

    agreements: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    outlives_the_fix: bool = False


def compare(
    span: Span, seen_on: Version | None, rerun: Rerun, has_bug: Callable[[Result], bool]
) -> Comparison:
    comparison = Comparison()

    def agrees(recorded: Entry) -> bool:
        if recorded.version == seen_on:
            return recorded.reproduced
        if not (result := rerun(recorded.version)):
            return False
        needs_a_run, own = span.first.outcome.needs_device, Entry.of(result)
        ours = state_of(own, has_bug(result), needs_a_run)
        theirs = state_of(recorded, recorded.reproduced, needs_a_run)
        if ours and theirs and {ours, theirs} == {State.BUG, State.PASSES}:
            comparison.doubts.append(f"on {own.version} this {ours.value}, unlike the repro")
            comparison.outlives_the_fix |= recorded is span.fix
        if ours is theirs is State.OTHER:
            cause = own.fingerprint.cause
            return bool(cause) and cause == recorded.fingerprint.cause
        return ours is theirs

    if span.fix and agrees(span.fix) and agrees(span.last):
        comparison.agreements.append(f"both are fixed in {span.fix.version}")
    if comparison.outlives_the_fix:
        return comparison
    if span.before and agrees(span.before) and agrees(span.first):
        comparison.agreements.append(f"both begin in {span.first.version}")
    is_unbounded = not (span.before or span.fix) and span.first is not span.last
    # Once the repro fails in another way, nothing says that its bug is still there.
    has_ended = bool(span.later and seen_on and seen_on > span.last.version)
    if is_unbounded and not has_ended and agrees(span.first) and agrees(span.last):
        comparison.agreements.append(f"both fail on {span.first.version} and {span.last.version}")
    return comparison
