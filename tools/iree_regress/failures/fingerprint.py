"""What of a failure does not depend on the machine, and the ways in which two can be the same.

Nothing else in this package compares two failures.
"""

import math
import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from iree_regress.failures.failure import Difference, Failure, Mismatch, Outcome

# The worst element of one wrong result agrees this well between machines.
_ROUNDING = 0.05


@dataclass(frozen=True)
class Fingerprint:
    """Of a whole result. The signature and the pass are those of the failure behind its outcome."""

    outcome: Outcome
    reproduced: bool = False
    failing: tuple[str, ...] = ()
    """The subject of each failure."""
    bugs: tuple[int, ...] = ()
    """Which BUG lines match, counted from 1."""
    signature: str = ""
    """The first error, paths and numbers aside."""
    failing_pass: str = ""
    mismatches: dict[str, Mismatch] = field(default_factory=dict, hash=False)
    """By subject."""
    assertion: str = ""
    quoted: bool | None = None
    """As in a Failure."""

    @classmethod
    def of(
        cls,
        outcome: Outcome,
        failures: Sequence[Failure],
        *,
        reproduced: bool = False,
        bugs: Sequence[int] = (),
    ) -> Self:
        return cls(
            outcome,
            reproduced,
            tuple(failure.subject for failure in failures if not failure.refused),
            tuple(bugs),
            _signature(failures[0]) if failures else "",
            failures[0].failing_pass if failures else "",
            {failure.subject: failure.mismatch for failure in failures if failure.mismatch},
            failures[0].assertion if failures else "",
            failures[0].quoted if failures else None,
        )

    @property
    def bug(self) -> Hashable:
        """Equal for results of one repro that show one bug: the key to group its releases by."""
        if self.bugs:
            return self.outcome, self.bugs
        # A signature has no numbers, so it cannot tell one RUN line or result from another.
        return self.outcome, self.signature, self.failing[:1], self.assertion

    @property
    def cause(self) -> Hashable | None:
        """Equal for results of different repros that look like one bug. None where nothing tells,
        since all wrong values look alike."""
        if self.outcome in (Outcome.WRONG, Outcome.PASS) or not self.signature:
            return None
        return self.outcome, self.signature, self.failing_pass, self.assertion

    @property
    def needs_device(self) -> bool:
        """It shows only in a run."""
        return self.outcome.needs_device or self.failing == ("instructions",)

    def fails_no_more_than(self, other: "Fingerprint") -> bool:
        return set(self.failing) <= set(other.failing)


def as_recorded(now: Fingerprint, recorded: Fingerprint, *, same_setting: bool = True) -> bool:
    """For a status or a report: it fails as it did then, and nothing else fails.

    Other flags, another chip or another device may give one bug other wrong elements, so those
    are compared only in the `same_setting`.
    """
    if now.assertion:
        alone = now.fails_no_more_than(recorded) or (now.quoted and len(now.failing) == 1)
        return bool(alone) and _asserts_for(now, recorded)
    return (
        (now.outcome, now.reproduced) == (recorded.outcome, recorded.reproduced)
        and now.fails_no_more_than(recorded)
        and (bool(now.bugs) or now.signature == recorded.signature)
        and all(
            _wrong_alike(mismatch, then, same_setting)
            for subject, mismatch in now.mismatches.items()
            if (then := recorded.mismatches.get(subject))
        )
    )


def same_bug(found: Fingerprint, example: Fingerprint) -> bool:
    """Across releases and builds, where the passes, the sizes and the wrong elements all vary."""
    if found.assertion:
        return _asserts_for(found, example)
    if example.assertion and (example.quoted or found.outcome is example.outcome):
        return _asserts_for(example, found)
    if example.bugs:
        return found.outcome is example.outcome and bool({*found.bugs} & {*example.bugs})
    return replace(found, bugs=()).bug == example.bug


def same_under_reduction(candidate: Failure, original: Failure) -> bool:
    """In a smaller program, whose values have other positions, sizes and elements."""
    if (candidate.outcome, candidate.stage) != (original.outcome, original.stage):
        return False
    if (candidate.assertion, candidate.sanitizer) != (original.assertion, original.sanitizer):
        return False
    if candidate.mismatch and original.mismatch:
        return _kind(candidate.mismatch) is _kind(original.mismatch)
    return _site(candidate) == _site(original)


def wrong_in_the_same_way(one: Mismatch, other: Mismatch) -> bool:
    """In two programs. Garbage may or may not hold a NaN."""
    is_garbage = (one.varies or other.varies) and _kind(one) is _kind(other)
    return is_garbage or one.difference is other.difference


def _site(failure: Failure) -> Hashable:
    """Which limit or RUN line, which program, pass and op, and whether it died or ran on."""
    ending = bool(failure.signal), bool(failure.timeout), failure.refused
    return failure.part, failure.program, failure.failing_pass, failure.op, ending


def same_pass(one: str, other: str) -> bool:
    return pass_stem(one) == pass_stem(other)


def pass_stem(name: str) -> str:
    """The same for all its names: `FooPass`, `FooBase` and `iree-codegen-foo` are one pass."""
    name = re.sub(r"^iree-[a-z]+-", "", name)
    return re.sub(r"^iree|(pass|base)+$", "", re.sub(r"[\W_]", "", name.lower()))


def _asserts_for(aborted: Fingerprint, other: Fingerprint) -> bool:
    """Whether an assertion is the bug of `other`. A build stops at one where a release goes on to
    an error, a segfault or wrong values."""
    if aborted.quoted and other.bugs:
        return True
    if other.assertion:
        return (aborted.assertion, aborted.failing[:1]) == (other.assertion, other.failing[:1])
    if aborted.quoted is False or aborted.failing[:1] != other.failing[:1]:
        return False
    if other.outcome not in (aborted.outcome, Outcome.ERROR):
        return False
    if aborted.failing_pass and other.failing_pass:
        return aborted.failing_pass == other.failing_pass
    return bool({*aborted.bugs} & {*other.bugs}) or aborted.signature == other.signature


def _kind(mismatch: Mismatch) -> Difference:
    return Difference.ELEMENTS if mismatch.difference.is_of_elements else mismatch.difference


def _wrong_alike(now: Mismatch, then: Mismatch, same_setting: bool) -> bool:
    if not (now.difference.is_of_elements and then.difference.is_of_elements):
        return (now.difference, now.actual) == (then.difference, then.actual)
    if now.varies or then.varies:
        return True
    if now.difference is not then.difference:
        return False
    # Under another tolerance, other elements differ and another is the worst.
    if not same_setting or now.tolerance != then.tolerance:
        return True
    return math.isclose(now.differing, then.differing, rel_tol=_ROUNDING) and (
        now.difference is not Difference.ELEMENTS
        or math.isclose(_error(now), _error(then), rel_tol=_ROUNDING)
    )


def _error(mismatch: Mismatch) -> float:
    truths = {"True": "1", "False": "0"}
    actual, expected = (complex(truths.get(t, t)) for t in (mismatch.actual, mismatch.expected))
    return math.hypot((actual - expected).real, (actual - expected).imag)


def _is_a_signal(failure: Failure) -> bool:
    """One that a sanitizer caught, and that ends a build without it too."""
    return bool(re.search(r": (?:SEGV|BUS|FPE|ILL|ABRT|stack-overflow)$", failure.messages[0]))


def _signature(failure: Failure) -> str:
    line = failure.gist if failure.sanitizer and not _is_a_signal(failure) else failure.headline
    if mismatch := failure.mismatch:
        line = line.removesuffix(str(mismatch)) + mismatch.summary
    line = re.sub(r"[^\s'\"`(]*/[^\s'\"`)]+", "PATH", line[:300])
    return re.sub(r"0x[0-9a-fA-F]+|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?", "N", line)
