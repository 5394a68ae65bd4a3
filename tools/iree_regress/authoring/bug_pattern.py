"""The BUG line for a failure: what stays the same between machines, releases and sizes."""

import re
from collections.abc import Sequence

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.failures.fingerprint import same_pass
from iree_regress.repro.patterns import Symptom, compile_pattern

_LONGEST = 110
_IN_A_PASS = (Outcome.CRASH, Outcome.HANG)
_WITH_A_MESSAGE = (Outcome.ERROR, Outcome.CRASH)
_FATAL = re.compile(r"LLVM ERROR: .*|Assertion [`'].*")
_NON_FINITE = re.compile(r"nan|-?inf")
_LLVM_PASS = re.compile(r"Running pass '(?![^']*Pass Manager)[^']+'")
# These follow any failure of code generation, so they do not tell one from another.
_GENERIC = re.compile(
    r"failed to (run (translation|configuration)|translate|serialize) .*executable"
    r"|Failures have been detected|exited with status"
)
# From here on a message prints IR, or advice that a later release rewords.
_TAIL = re.compile(
    r" that was explicitly marked illegal|:? %\w+ = |:? #\w+[.<]|:? \"\w+\.[\w.]+\"\(| \(tried '"
    r"|; while invoking| at \S+:\d+"
)
_VARIES = re.compile(
    r"(?P<path>(?<![\w.>-])(?:[A-Za-z]:\\|[\w.~-]*/[\w.-]+/|\.{0,2}/)[^\s'\"`)]+"
    r"|[\w/.-]+\.(?:mlir|cpp|cc|c|h|o|so|py|vmfb)\b(?::\d+)*)"
    r"|(?P<type>[!\w.]*<.*>)"
    r"|(?P<name>(?<=[@%])[\w$.-]+|[\w$]+_dispatch_\d+\w*)"
    r"|(?P<address>\b0x[0-9a-fA-F]+)"
    r"|(?P<number>(?<![\w.])-?\d+(?:[.x]\d+)*\b)"
    r"|(?P<brace>[{}]+)"
)


def bug_symptom(result: Result) -> Symptom:
    """It matches this result's first failure. `// BUG: {symptom}` is the directive."""
    if result.outcome is Outcome.PASS:
        raise ValueError("a pass shows no bug")
    failure = result.failures[0]
    # A refusal is an error too, once a BUG line claims it.
    outcome = Outcome.ERROR if result.outcome is Outcome.UNSUPPORTED else result.outcome
    if outcome is Outcome.WRONG:
        return wrong_symptom(failure)
    if outcome in (Outcome.CRASH, Outcome.HANG):
        fatal = next(filter(None, map(_FATAL.search, failure.messages)), None)
        line = fatal[0] if fatal else _place(failure)
    elif outcome is Outcome.ERROR and is_generic(failure.headline):
        errors = (line for line in failure.messages if line.startswith("error: "))
        line = next((line for line in errors if not is_generic(line)), failure.headline)
        line = f"failing pass: {failure.failing_pass}" if failure.failing_pass else line
    else:
        line = failure.headline
    return Symptom(outcome, pattern_for(line))


def wrong_symptom(failure: Failure) -> Symptom:
    """Which value is wrong, and how, so that another wrong value does not count as this bug."""
    if not (mismatch := failure.mismatch):
        return Symptom(Outcome.WRONG, failure.subject)
    how = mismatch.summary
    if mismatch.difference.is_of_elements and (mismatch.varies or failure.race):
        how = f"{{{{[0-9]+}}}} of {mismatch.elements} elements differ"
    elif mismatch.difference.is_of_elements and _NON_FINITE.fullmatch(mismatch.actual):
        how += f"; the worst, at {{{{.*}}}}, is {mismatch.actual}"
    # The oldest releases do not know a value's name.
    return Symptom(Outcome.WRONG, f"{failure.subject}{'{{.*}}' * bool(failure.name)}: {how}")


def _place(failure: Failure) -> str:
    """Where a crash or a hang happened, in the words of its diagnosis."""
    if running := [found[0] for found in map(_LLVM_PASS.search, failure.messages) if found]:
        return running[-1]
    if failure.failing_pass:
        return f"in pass {failure.failing_pass}"
    errors = (line for line in failure.messages if line.startswith("error: "))
    if error := next((line for line in errors if not is_generic(line)), ""):
        return error
    if failure.stage is Stage.COMPILE or failure.program == "iree-compile":
        return ""
    return f"{failure.program} {'timed out' if failure.timeout else 'crashed'}"


def is_generic(message: str) -> bool:
    return bool(_GENERIC.search(message))


def without_details(message: str) -> str:
    """The same for two messages that differ only in paths, addresses, numbers and shapes."""
    return _VARIES.sub("_", _TAIL.split(message.removeprefix("error: "))[0]).strip()


def pattern_for(message: str) -> str:
    """A pattern that finds this line, whatever its paths, addresses, numbers and shapes."""
    text = _TAIL.split(message.removeprefix("error: "))[0].strip()
    text = re.split(r"[^ -~]|\\$", text)[0]
    pattern, done = "", 0
    for match in _VARIES.finditer(text):
        if match.start() > _LONGEST:
            break
        if match.lastgroup == "number" and re.search(r"\bRUN $", text[: match.start()]):
            continue
        is_integer = re.fullmatch(r"-?\d+", match[0])
        pattern += text[done : match.start()] + ("{{-?[0-9]+}}" if is_integer else "{{.*}}")
        done = match.end()
    last = text[done:]
    if done + len(last) > _LONGEST:
        last = last[: max(_LONGEST - done, 0)].rpartition(" ")[0]
    pattern = re.sub(r"(\{\{\.\*\}\}\W*?)+\{\{\.\*\}\}", "{{.*}}", pattern + last)
    pattern = re.sub(r"^(\{\{\.\*\}\}|[\s:])+|([\s:,('@%]*\{\{\.\*\}\}[\s')]*)+$", "", pattern)
    # FileCheck would take a quoted check line for one of its own.
    pattern = re.sub(r"(RUN \d+ failed: [A-Z][\w-]*):", r"\1{{:}}", pattern.rstrip("\\ "))
    assert compile_pattern(pattern).search(message)
    return pattern


def further_bug_lines(bugs: Sequence[Symptom], results: Sequence[Result]) -> list[Symptom]:
    """The other forms that a sweep shows the same bug to take."""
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
    passes = {
        r.fingerprint.failing_pass for r in results if r.reproduced and r.outcome in _IN_A_PASS
    }
    # A crash in any other pass may be another bug, however close the two releases are.
    renamed = [
        bug_symptom(result)
        for result in results
        if not result.reproduced
        and any(bug.outcome is result.outcome and bug.pattern.startswith("in pass") for bug in bugs)
        and any(same_pass(result.fingerprint.failing_pass, name) for name in passes if name)
    ]
    return list(dict.fromkeys([*same_message, *renamed]))
