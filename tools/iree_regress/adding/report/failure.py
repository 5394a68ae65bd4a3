"""What a report says went wrong."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from iree_regress.adding.sources.material import ReportText
from iree_regress.authoring.bug_pattern import is_generic, pattern_for
from iree_regress.failures.failure import Outcome
from iree_regress.repro.patterns import Symptom
from iree_regress.system.faults import Fault

STATUS = (
    r"(?:INVALID_ARGUMENT|OUT_OF_RANGE|FAILED_PRECONDITION|NOT_FOUND|UNIMPLEMENTED|INCOMPATIBLE"
    r"|RESOURCE_EXHAUSTED|INTERNAL|ABORTED|PERMISSION_DENIED|UNAVAILABLE|DATA_LOSS);"
)
MESSAGE = re.compile(rf"(?:(?<![\w-])error: |LLVM ERROR: |\b(?={STATUS} ))(.{{10,600}})")
_WRAPPED = re.compile(rf"\b({STATUS}|error:)[ \t]*+\n[ \t]*+(?=[\w'])")
# The Python bindings print it after `error:`.
_LOCATION = re.compile(r'^(?:unknown|".*?:\d+:\d+\)*): ')
_COMPILER_CRASH = (
    r"Stack dump|Assertion .{0,600}failed|UNREACHABLE executed|LLVM ERROR|Please report"
)
_CRASH_LOG = re.compile(rf"{_COMPILER_CRASH}|Segmentation fault|SIGSEGV|SIGABRT|core dumped")
_PASS = re.compile(
    r"Running pass '([^'\n]{1,200})'|(?<!\w)(\w++)::runOnOperation|IR Dump After (\w++) Failed"
    r"|(?<!\w)(\w++)` on '[\w.]++' operation"
)
# These only run other passes.
_PASS_MANAGER = re.compile(r"Pass Manager|Adaptor|^(Translate|Serialize|Configure).*Executable")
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
    r"|\[FAILED\]|differ|expected[ _](output|result|value)|correct (result|output|answer)",
}
_OF_THE_RUNTIME = re.compile(r"iree-(run|benchmark|check)-module|at run ?time")
_ASSERTION = re.compile(r"(?i)\bassertion\b")


@dataclass(frozen=True)
class ReportedFailure:
    messages: tuple[str, ...] = ()
    outcomes: tuple[Outcome, ...] = ()
    """Ways of failing that have no message to compare."""
    text: str = ""
    """The whole report, in which a message may also stand without its `error:`. It is empty where
    the user describes the failure, or gives only a program."""
    passes: tuple[str, ...] = ()
    """Those that a stack trace or a log names."""
    symptoms: tuple[Symptom, ...] = ()
    """The BUG lines of the user's own file."""

    @property
    def is_unknown(self) -> bool:
        return not self.messages and not self.outcomes

    @property
    def is_quoted(self) -> bool:
        """Whether a result can be told to be this very failure, and not only one of its kind."""
        return bool(self.messages or self.passes or self.symptoms)

    @property
    def concerns_run_time(self) -> bool:
        has_status = any(re.match(STATUS, message) for message in self.messages)
        return has_status or Outcome.RUN_ERROR in self.outcomes

    @property
    def may_need_a_call(self) -> bool:
        """Only a log of the compiler's shows that the module itself is not at issue."""
        return self.concerns_run_time or not (self.messages or self.has_a_crash_log)

    @property
    def has_a_crash_log(self) -> bool:
        return bool(re.search(_COMPILER_CRASH, self.text))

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
        place = f", in {self.passes[0]}" if self.passes else ""
        return (", or ".join(map(str, self.symptoms or parts)) or "not given") + place


def find_failure(title: str, texts: Sequence[ReportText]) -> ReportedFailure:
    """From the first text that has one. Comments tend to bring other errors than the report's."""
    counts = (n for n, text in enumerate(texts, 1) if not _failure_in(text.content).is_unknown)
    count = next(counts, len(texts)) if _failure_in(title).is_unknown else 1
    failure = _failure_in("\n".join([title, *(text.content for text in texts[:count])]))
    logs = [text.content for text in texts[count:] if not text.origin.startswith("comment ")]
    if logs and not failure.messages and not (logged := _failure_in("\n".join(logs))).is_unknown:
        outcomes, text = failure.outcomes + logged.outcomes, failure.text + logged.text
        return replace(logged, outcomes=outcomes, text=text, passes=failure.passes + logged.passes)
    return failure


def given_failure(text: str) -> ReportedFailure:
    """An outcome's name, or a piece of the message."""
    if text in tuple(Outcome) and Outcome(text).is_failure:
        return ReportedFailure(outcomes=(Outcome(text),))
    if not pattern_for(text):
        raise Fault(f"--error {text}: nothing is left of it without its paths, names and numbers")
    return ReportedFailure(messages=(text,))


def passes_named(text: str) -> tuple[str, ...]:
    names = dict.fromkeys("".join(groups) for groups in _PASS.findall(text))
    return tuple(name for name in names if not _PASS_MANAGER.search(name[:200]))[:50]


def _failure_in(text: str) -> ReportedFailure:
    text = _WRAPPED.sub(r"\1 ", text)
    found = (_LOCATION.sub("", message.strip(" `")) for message in MESSAGE.findall(text))
    messages = tuple(dict.fromkeys(found))[:50]
    prose = re.sub(r"(?m)^[ \t]*+([%}]|#[^#\s]).*|https?://\S+|[_.]assert\w*", "", text)
    if _CRASH_LOG.search(text):
        outcomes = [Outcome.CRASH]
    else:
        kinds = () if messages else _IN_WORDS.items()
        outcomes = [kind for kind, words in kinds if re.search(words, prose, re.IGNORECASE)]
    if Outcome.CRASH in outcomes and Outcome.ERROR not in outcomes and _OF_THE_RUNTIME.search(text):
        outcomes.append(Outcome.RUN_ERROR)
    ordered = tuple(sorted(messages, key=is_generic))
    return ReportedFailure(ordered, tuple(outcomes), text, passes_named(text))
