"""Whether a result shows the failure that a report describes, and how sure that is."""

import re
from dataclasses import dataclass
from enum import IntEnum

from iree_regress.adding.calls import FittedCall
from iree_regress.adding.report.failure import MESSAGE, STATUS, ReportedFailure, passes_named
from iree_regress.authoring.bug_pattern import bug_symptom, is_generic, pattern_for
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.failures.fingerprint import same_pass
from iree_regress.repro.patterns import Symptom, compile_pattern

_OF_ARGUMENTS = re.compile(r"(?i)overwrit|clobber|modif|mutat|in.?place|corrupt|update")
_VERIFIER_ERROR = re.compile(r"error: '(?!func\.func)[\w.]+' op ")
# A module that is called wrongly answers with one of these.
_REFUSAL = re.compile(r"INVALID_ARGUMENT;|NOT_FOUND;|INCOMPATIBLE;|FAILED_PRECONDITION;")
_SHORTEST_PATTERN = 12
_LONGEST_LINE = 1000


class Evidence(IntEnum):
    RELATED = 1
    """A failure that the reported one may turn into, or any, for a report that names none."""
    SAME_KIND = 2
    """A crash for a crash, a hang for a hang, wrong values for wrong values."""
    QUOTED = 3
    """It has the report's message, or fails in the pass that the report names."""


@dataclass(frozen=True)
class Match:
    symptom: Symptom
    evidence: Evidence

    @property
    def is_pinned(self) -> bool:
        """Else its BUG line would be met by any failure of that kind."""
        return bool(self.symptom.pattern) and not is_generic(self.symptom.pattern)


def match(
    reported: ReportedFailure, result: Result, call: FittedCall | None = None
) -> Match | None:
    """`call` is what the repro's RUN line calls the module with."""
    if result.skip or not result.failures:
        return None
    if reported.symptoms:
        own = next((s for s in reported.symptoms if any(map(s.matches, result.failures))), None)
        return Match(own if own.pattern else bug_symptom(result), Evidence.QUOTED) if own else None
    if symptom := _by_message(reported, result):
        return Match(symptom, Evidence.QUOTED)
    if not result.outcome.is_failure:
        return None
    failure = result.failures[0]
    if call and failure.stage is Stage.RUN_LINE:
        evidence = _of_a_call(reported, failure, call)
    else:
        evidence = _by_kind(reported, failure)
    return Match(bug_symptom(result), evidence) if evidence else None


def _by_message(reported: ReportedFailure, result: Result) -> Symptom | None:
    if result.outcome is Outcome.WRONG or not (reported.messages or reported.text):
        return None
    failure = result.failures[0]
    outcome = Outcome.ERROR if result.outcome is Outcome.UNSUPPORTED else result.outcome
    text = "\n".join(line[:_LONGEST_LINE] for line in reported.text.split("\n"))
    for line in dict.fromkeys([failure.headline, *failure.messages[:40]]):
        pattern = pattern_for(line) if line == failure.headline or MESSAGE.match(line) else ""
        is_said = line in failure.messages  # The headline of a crash is our own.
        if is_said and _is_specific(line, pattern) and compile_pattern(pattern).search(text):
            return Symptom(outcome, pattern)
        for message in reported.messages:
            own = pattern_for(message)
            # With no report behind it, the message is the user's own choice.
            counts = _is_specific(message, own) if reported.text else own
            if counts and compile_pattern(own).search(line):
                return Symptom(outcome, own)
    return None


def _by_kind(reported: ReportedFailure, failure: Failure) -> Evidence | None:
    outcome = failure.outcome
    if failure.timeout:
        outcome = Outcome.HANG
    elif outcome is Outcome.CHECK and failure.stage is Stage.RUN_LINE and reported.outcomes:
        outcome = Outcome.CHECK if outcome in reported.outcomes else Outcome.ERROR  # Of iree-opt.
    if reported.is_unknown:
        return Evidence.RELATED if reported.text else Evidence.QUOTED
    if reported.text and failure.stage is Stage.ARGUMENT:
        # IREE overwrites the destination of many an op, whatever else is wrong.
        is_meant = Outcome.WRONG in reported.outcomes and _OF_ARGUMENTS.search(reported.text)
        return Evidence.SAME_KIND if is_meant else None
    only_generic = reported.text and reported.messages and all(map(is_generic, reported.messages))
    if outcome in reported.outcomes or (outcome is Outcome.ERROR and only_generic):
        return _of_the_same_kind(reported, failure, outcome)
    if reported.is_an_assertion and (outcome is Outcome.WRONG or _is_invalid_ir(reported, failure)):
        return Evidence.RELATED
    return None


def _of_the_same_kind(
    reported: ReportedFailure, failure: Failure, outcome: Outcome
) -> Evidence | None:
    if outcome is Outcome.CRASH and reported.has_a_crash_log:
        said = (line for line in failure.messages if MESSAGE.match(line) and not is_generic(line))
        if any(said):
            return None  # The report's log would show that message too.
    passes = [*filter(None, [failure.failing_pass]), *passes_named("\n".join(failure.messages))]
    if any(same_pass(one, other) for one in passes for other in reported.passes):
        return Evidence.QUOTED
    if passes and reported.passes:
        # Without its assertion, a release may get as far as a later pass.
        return Evidence.RELATED if reported.is_an_assertion else None
    if outcome is Outcome.RUN_ERROR and reported.has_a_crash_log:
        return None
    # Many things fail to compile.
    return Evidence.RELATED if outcome is Outcome.ERROR else Evidence.SAME_KIND


def _of_a_call(reported: ReportedFailure, failure: Failure, call: FittedCall) -> Evidence | None:
    if failure.outcome is Outcome.HANG and Outcome.HANG in reported.outcomes:
        return Evidence.SAME_KIND
    if failure.outcome is Outcome.CRASH and Outcome.RUN_ERROR in reported.outcomes:
        return None if reported.has_a_crash_log else Evidence.SAME_KIND
    if call.is_made_up or reported.messages:
        return None  # A module may well fail on inputs that it was not meant for.
    said = " ".join(failure.messages)
    if failure.outcome is Outcome.CHECK and (_REFUSAL.search(said) or not re.search(STATUS, said)):
        return None
    if reported.is_unknown or failure.outcome in reported.outcomes:
        return Evidence.RELATED if reported.text else Evidence.QUOTED
    return Evidence.RELATED if Outcome.RUN_ERROR in reported.outcomes else None


def _is_invalid_ir(reported: ReportedFailure, failure: Failure) -> bool:
    """The verifier refuses an op that the report speaks of."""
    name = failure.op.rpartition(".")[2].replace("_", "")
    is_named = name and name in reported.text.lower().replace("_", "")
    return bool(is_named and _VERIFIER_ERROR.match(failure.headline))


def _is_specific(message: str, pattern: str) -> bool:
    return not is_generic(message) and len(re.sub(r"\{\{.*?\}\}", "", pattern)) >= _SHORTEST_PATTERN
