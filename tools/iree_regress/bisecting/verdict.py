"""What a result says of the bug that is being looked for."""

from collections.abc import Collection
from enum import StrEnum

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.failures.fingerprint import same_bug


class Verdict(StrEnum):
    GOOD = "good"
    BAD = "bad"
    UNTESTABLE = "untestable"


def verdict_of(result: Result, like: Result | None = None, known: Result | None = None) -> Verdict:
    """Another failure than the one looked for is never bad.

    `like` is an example of that one, and `known` of a failure that counts as good.
    """
    if result.outcome is Outcome.PASS:
        unseen = like.fingerprint.needs_device and result.not_run if like else result.needs_device
        return Verdict.UNTESTABLE if unseen else Verdict.GOOD
    if (
        known
        and _fails_alike(result, known)
        and result.fingerprint.fails_no_more_than(known.fingerprint)
    ):
        return Verdict.GOOD
    is_the_bug = _fails_alike(result, like) if like else result.reproduced
    return Verdict.BAD if is_the_bug else Verdict.UNTESTABLE


def asserts_for(result: Result, bad: Result) -> bool:
    """Whether a build stops at an assertion for the bug that a wheel shows in another way."""
    return bool(result.fingerprint.assertion) and _fails_alike(result, bad)


def why_not_comparable(good: Result, bad: Result) -> str:
    """A failure at run time is a change of IREE's only from a run on the same executor."""
    if not bad.fingerprint.needs_device:
        return ""
    if good.not_run:
        return _needs_a_run(good)
    if good.ran and (good.emulated != bad.emulated or bad.ran_on not in ("", good.ran_on)):
        return f"it was run on {good.ran_on}, and the bad side on {bad.ran_on or 'a device'}"
    return ""


def overall(verdicts: Collection[Verdict]) -> Verdict:
    """Of several targets."""
    if Verdict.BAD in verdicts:
        return Verdict.BAD
    return Verdict.GOOD if set(verdicts) == {Verdict.GOOD} else Verdict.UNTESTABLE


def reason(result: Result, verdict: Verdict) -> str:
    """One line on why a result has its verdict."""
    where = " on the emulator" * result.emulated
    if result.outcome is Outcome.PASS:
        if verdict is Verdict.UNTESTABLE:
            return _needs_a_run(result)
        return "pass, not run" if result.not_run else f"pass{where}"
    cause = result.skip or result.headline
    other = verdict is Verdict.UNTESTABLE and result.outcome.is_failure
    label = "" if cause.startswith(result.outcome) and not where else f"{result.outcome}{where}: "
    if other and result.fingerprint.assertion:
        cause += " (if that is the bug, quote it in a BUG line, or give --like a bad release)"
    return f"{'another failure, ' * other}{label}{cause}"


def _needs_a_run(result: Result) -> str:
    return f"the bug shows only in a run, and there is {result.not_run}"


def _fails_alike(result: Result, like: Result) -> bool:
    return not result.skip and same_bug(result.fingerprint, like.fingerprint)
