"""What a report says went wrong, and whether a result shows just that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from iree_regress.adding.sources.material import ReportText
from iree_regress.authoring.bug_pattern import bug_symptom, is_generic, pattern_for
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome, Stage
from iree_regress.repro.patterns import Symptom, compile_pattern
from iree_regress.system.faults import Fault

_MESSAGE = re.compile(
    r"(?:(?<![\w-])error: |LLVM ERROR: |\b(?=(?:INVALID_ARGUMENT|OUT_OF_RANGE|FAILED_PRECONDITION"
    r"|NOT_FOUND|UNIMPLEMENTED|RESOURCE_EXHAUSTED|INTERNAL|ABORTED); ))(.{10,600})"
)
# The Python bindings print it after `error:`.
_LOCATION = re.compile(r'^(?:unknown|".*?:\d+:\d+\)*): ')
_CRASH_LOG = re.compile(
    r"Stack dump|Assertion .{0,600}failed|Segmentation fault|UNREACHABLE executed|LLVM ERROR"
    r"|SIGSEGV|SIGABRT|core dumped|Please report issues to"
)
_DOES_NOT_COMPILE = (
    r"(fail\w{0,3}|unable) to (compile|lower|distribute|(legal|material|buffer|vector)i[sz]e)"
    r"|compil\w{1,5} (error|fail)|(not |un)supported"
    r"|(does(n.t| not)|cannot|can.t) (be )?(compile|legali[sz]e|lower)"
)
_IN_WORDS = {
    Outcome.ERROR: _DOES_NOT_COMPILE,
    Outcome.CRASH: rf"crash|seg ?fault|segmentation|assert|{_DOES_NOT_COMPILE}",
    Outcome.HANG: r"\bhang(s|ing)?\b|infinite loop|forever|never (finish|end|termin|return|compl)"
    r"|\bstuck\b|times? out|does(n.t| not) (finish|terminate)",
    Outcome.WRONG: r"wrong|incorrect|mismatch|numeric|miscompil|\bnans?\b|accuracy|correctness"
    r"|\[FAILED\]|differ|expected (output|result|value)",
}
_OF_THE_RUNTIME = re.compile(r"iree-(run|benchmark|check)-module|at run ?time")
_OF_ARGUMENTS = re.compile(r"(?i)overwrit|clobber|modif|mutat|in.?place|corrupt|update")
_ASSERTION = re.compile(r"(?i)\bassertion\b|\bstack dump")
_INVALID_IR = re.compile(r"error: '[\w.]+' op ")
_SHORTEST_PATTERN = 12


@dataclass(frozen=True)
class ReportedFailure:
    messages: tuple[str, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    """Ways of failing that have no message to compare."""
    text: str = ""
    """The whole report, in which a message may also stand without its `error:`."""

    @property
    def is_unknown(self) -> bool:
        return not self.messages and not self.outcomes

    @property
    def concerns_run_time(self) -> bool:
        has_status = any(re.match(r"[A-Z_]+; ", message) for message in self.messages)
        return has_status or Outcome.RUN_ERROR in self.outcomes

    @property
    def may_need_a_call(self) -> bool:
        """A report of a hang seldom says whether the compiler or the module hangs."""
        return self.concerns_run_time or Outcome.HANG in self.outcomes

    @property
    def concerns_values(self) -> bool:
        """Whether the module may have to be run to see it."""
        may_be_wrong = Outcome.WRONG in self.outcomes or self.is_an_assertion
        return self.is_unknown or self.concerns_run_time or may_be_wrong

    @property
    def is_an_assertion(self) -> bool:
        """Releases have none, so they go on: to a crash, to invalid IR or to wrong values."""
        is_only_a_crash = Outcome.CRASH in self.outcomes and not self.messages
        return is_only_a_crash and bool(_ASSERTION.search(self.text))

    @property
    def is_only_of_values(self) -> bool:
        return not self.messages and self.outcomes == (Outcome.WRONG,)

    def __str__(self) -> str:
        parts = [*(f'"{m[:100]}"' for m in self.messages[:3]), *map(str, self.outcomes)]
        return ", or ".join(parts) or "not given, so any failure counts"

    def by_message(self, result: Result) -> Symptom | None:
        """The BUG line for a result that has a message of the report in it."""
        if result.outcome in (Outcome.PASS, Outcome.WRONG) or result.skip or not self.messages:
            return None
        outcome = Outcome.ERROR if result.outcome is Outcome.UNSUPPORTED else result.outcome
        lines = result.diagnosis.split("\n")
        for line in lines:
            is_error = line == lines[0] or _MESSAGE.match(line)
            pattern = pattern_for(line) if is_error else ""
            if _is_specific(line, pattern) and compile_pattern(pattern).search(self.text):
                return Symptom(outcome, pattern)
            for message in self.messages:
                own = pattern_for(message)
                # With no report behind it, the message is the user's own choice.
                counts = _is_specific(message, own) if self.text else own
                if counts and compile_pattern(own).search(line):
                    return Symptom(outcome, own)
        return None

    def by_kind(self, result: Result) -> Symptom | None:
        """The BUG line for a result that fails in the reported way, which is weaker evidence."""
        fits = result.outcome.is_failure and self._is_its_kind(result)
        return bug_symptom(result) if fits else None

    def _is_its_kind(self, result: Result) -> bool:
        stage = result.failures[0].stage
        if self.text and not self.is_unknown and stage is Stage.ARGUMENT:
            # IREE overwrites the destination of many an op, whatever else is wrong.
            return Outcome.WRONG in self.outcomes and bool(_OF_ARGUMENTS.search(self.text))
        if self.is_unknown or result.outcome in self.outcomes:
            return True
        if result.outcome is Outcome.CHECK and stage is Stage.RUN_LINE:
            return Outcome.ERROR in self.outcomes  # An error of iree-opt.
        if result.outcome is not Outcome.ERROR:
            return result.outcome is Outcome.WRONG and self.is_an_assertion
        if self.messages and self.text and all(map(is_generic, self.messages)):
            return True
        return self.is_an_assertion and bool(_INVALID_IR.match(result.headline))


def find_failure(title: str, texts: Sequence[ReportText]) -> ReportedFailure:
    """From the first text that has one. Comments tend to bring other errors than the report's."""
    complaining = (n for n, text in enumerate(texts, 1) if not _failure_in(text.content).is_unknown)
    count = next(complaining, len(texts)) if _failure_in(title).is_unknown else 1
    whole = "\n".join([title, *(text.content for text in texts[:count])])
    failure = _failure_in(whole)
    logs = [text.content for text in texts[count:] if not text.origin.startswith("comment ")]
    if logs and not failure.messages and not (logged := _failure_in("\n".join(logs))).is_unknown:
        return ReportedFailure(
            logged.messages, failure.outcomes + logged.outcomes, whole + logged.text
        )
    return failure


def given_failure(text: str) -> ReportedFailure:
    """An outcome's name, or a piece of the message."""
    if text in tuple(Outcome) and Outcome(text).is_failure:
        return ReportedFailure(outcomes=(Outcome(text),))
    if not pattern_for(text):
        raise Fault(f"--error {text}: nothing is left of it without its paths, names and numbers")
    return ReportedFailure(messages=(text,))


def _is_specific(message: str, pattern: str) -> bool:
    return not is_generic(message) and len(re.sub(r"\{\{.*?\}\}", "", pattern)) >= _SHORTEST_PATTERN


def _failure_in(text: str) -> ReportedFailure:
    found = (_LOCATION.sub("", message.strip(" `")) for message in _MESSAGE.findall(text))
    messages = tuple(dict.fromkeys(found))[:50]
    prose = re.sub(r"(?m)^[ \t]*+([%}]|#[^#\s]).*|https?://\S+|[_.]assert\w*", "", text)
    if _CRASH_LOG.search(text):
        outcomes = [Outcome.CRASH]
    else:
        kinds = () if messages else _IN_WORDS.items()
        outcomes = [kind for kind, words in kinds if re.search(words, prose, re.IGNORECASE)]
    if Outcome.CRASH in outcomes and Outcome.ERROR not in outcomes and _OF_THE_RUNTIME.search(text):
        outcomes.append(Outcome.RUN_ERROR)
    return ReportedFailure(tuple(sorted(messages, key=is_generic)), tuple(outcomes), text)
