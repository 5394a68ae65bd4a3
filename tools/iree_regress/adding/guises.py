"""The further BUG lines that a sweep shows one bug to need."""

from collections.abc import Sequence

from iree_regress.authoring.bug_pattern import bug_symptom
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.repro.patterns import Symptom, compile_pattern

_WITH_A_MESSAGE = (Outcome.ERROR, Outcome.CRASH)


def other_guises(bugs: Sequence[Symptom], results: Sequence[Result]) -> list[Symptom]:
    """`results` are oldest first on each target."""
    # One release reports an error and stops, and another crashes while it cleans up.
    same_message = [
        Symptom(result.outcome, bug.pattern)
        for bug in bugs
        if bug.outcome in _WITH_A_MESSAGE and bug.pattern
        for result in results
        if result.outcome in _WITH_A_MESSAGE
        and not result.reproduced
        and compile_pattern(bug.pattern).search(result.diagnosis)
    ]
    moved = map(bug_symptom, _moved_crashes(results)) if bugs else ()
    return list(dict.fromkeys([*same_message, *moved]))


def _moved_crashes(results: Sequence[Result]) -> list[Result]:
    """Passes are renamed and reordered, so a crash that goes on in the next release is the same."""
    moved = []
    for target in dict.fromkeys(result.requested for result in results):
        lane = [result for result in results if result.requested == target]
        for ordered in (lane, lane[::-1]):
            running = None
            for result in ordered:
                if result.reproduced and result.outcome in (Outcome.CRASH, Outcome.HANG):
                    running = result.outcome
                elif result.outcome is running and bug_symptom(result).pattern:
                    moved.append(result)
                else:
                    running = None
    return moved
