"""What a report says went wrong, and whether a result shows just that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from iree_regress.adding.bug_pattern import bug_symptom, is_generic, pattern_for
from iree_regress.adding.material import Text
from iree_regress.repro.patterns import Symptom, compile_pattern
from iree_regress.result import Outcome, Result

_MESSAGE = re.compile(
    r"(?:(?<![\w-])error: |LLVM ERROR: |\b(?=(?:INVALID_ARGUMENT|OUT_OF_RANGE|FAILED_PRECONDITION"
    r"|NOT_FOUND|UNIMPLEMENTED|RESOURCE_EXHAUSTED|INTERNAL|ABORTED); ))(.{10,600})"
)
_CRASH_LOG = re.compile(
    r"Stack dump|Assertion .{0,600}failed|Segmentation fault|UNREACHABLE executed|LLVM ERROR"
    r"|SIGSEGV|SIGABRT|core dumped|Please report issues to"
)
_IN_WORDS = {
    Outcome.CRASH: r"crash|seg ?fault|segmentation|assert",
    Outcome.HANG: r"\bhang(s|ing)?\b|infinite loop|forever|never (finish|end|termin|return|compl)"
    r"|\bstuck\b|times? out|does(n.t| not) (finish|terminate)",
    Outcome.WRONG: r"wrong|incorrect|mismatch|numeric|miscompil|\bnans?\b|accuracy|correctness"
    r"|\[FAILED\]|differ|expected (output|result|value)",
}
_SHORTEST_PATTERN = 12


@dataclass(frozen=True)
class Complaint:
    messages: tuple[str, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    """Ways of failing that have no message to compare."""
    text: str = ""
    """The whole report, in which a message may also stand without its `error:`."""

    @property
    def is_silent(self) -> bool:
        return not self.messages and not self.outcomes

    @property
    def concerns_values(self) -> bool:
        """Whether the module has to be run to see it."""
        at_run_time = any(re.match(r"[A-Z_]+; ", message) for message in self.messages)
        return self.is_silent or at_run_time or Outcome.WRONG in self.outcomes

    def __str__(self) -> str:
        told = [*(f'"{m[:100]}"' for m in self.messages[:3]), *map(str, self.outcomes)]
        return ", or ".join(told) or "not given, so any failure counts"

    def by_message(self, result: Result) -> Symptom | None:
        """The BUG line for a result that has a message of the report in it."""
        if result.outcome in (Outcome.PASS, Outcome.WRONG) or result.skip:
            return None
        outcome = Outcome.ERROR if result.outcome is Outcome.UNSUPPORTED else result.outcome
        for line in result.diagnosis.split("\n"):
            is_error = line == result.diagnosis.partition("\n")[0] or _MESSAGE.match(line)
            pattern = pattern_for(line)
            is_telling = is_error and not is_generic(line) and len(pattern) >= _SHORTEST_PATTERN
            if is_telling and compile_pattern(pattern).search(self.text):
                return Symptom(outcome, pattern)
            for message in self.messages:
                own = pattern_for(message)
                if own and not is_generic(message) and compile_pattern(own).search(line):
                    return Symptom(outcome, own)
        return None

    def by_kind(self, result: Result) -> Symptom | None:
        """The BUG line for a result that fails in the reported way, which is weaker evidence."""
        only_generic = self.messages and all(map(is_generic, self.messages))
        fits = self.is_silent or result.outcome in self.outcomes
        fits |= bool(only_generic) and result.outcome is Outcome.ERROR
        return bug_symptom(result) if fits and result.outcome.is_failure else None


def find_complaint(title: str, texts: Sequence[Text]) -> Complaint:
    """From the first text that has one. Comments tend to bring other errors than the report's."""
    for count in range(1, max(len(texts), 1) + 1):
        whole = "\n".join([title, *(text.content for text in texts[:count])])
        complaint = _complaint_in(whole)
        if not complaint.is_silent:
            break
    logs = [text.content for text in texts[count:] if not text.origin.startswith("comment ")]
    if logs and not complaint.messages and not (logged := _complaint_in("\n".join(logs))).is_silent:
        return Complaint(logged.messages, complaint.outcomes + logged.outcomes, whole + logged.text)
    return complaint


def given_complaint(text: str) -> Complaint:
    """An outcome's name, or a piece of the message."""
    if text in tuple(Outcome) and Outcome(text).is_failure:
        return Complaint(outcomes=(Outcome(text),))
    return Complaint(messages=(text,))


def _complaint_in(text: str) -> Complaint:
    messages = tuple(dict.fromkeys(found.strip(" `") for found in _MESSAGE.findall(text)))[:50]
    prose = re.sub(r"(?m)^\s*[%#}].*|https?://\S+|\S*[_.]assert\w*", "", text)
    outcomes = [
        outcome
        for outcome, words in _IN_WORDS.items()
        if (outcome is Outcome.CRASH and _CRASH_LOG.search(text))
        or (not messages and not _CRASH_LOG.search(text) and re.search(words, prose, re.IGNORECASE))
    ]
    return Complaint(tuple(sorted(messages, key=is_generic)), tuple(outcomes), text)
