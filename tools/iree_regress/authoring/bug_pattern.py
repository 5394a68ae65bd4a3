"""The BUG line for a failure: what stays the same between machines, releases and sizes."""

import re

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Outcome
from iree_regress.repro.patterns import Symptom, compile_pattern

_LONGEST = 110
_FATAL = re.compile(r"LLVM ERROR: .*|Assertion [`'].*|UNREACHABLE executed")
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
    first, *rest = result.diagnosis.split("\n")
    # A refusal is an error too, once a BUG line claims it.
    outcome = Outcome.ERROR if result.outcome is Outcome.UNSUPPORTED else result.outcome
    if outcome is Outcome.WRONG:
        return Symptom(outcome, result.failing[0])
    if outcome in (Outcome.CRASH, Outcome.HANG):
        fatal = next(filter(None, map(_FATAL.search, rest)), None)
        place = re.search(r"in pass .*|^iree-run-module crashed|^RUN \d+ timed out", first)
        line = fatal[0] if fatal and "UNREACHABLE" not in fatal[0] else place[0] if place else ""
    elif outcome is Outcome.ERROR and _GENERIC.search(first):
        telling = (line for line in rest if line.startswith(("error: ", "failing pass: ")))
        line = next((line for line in telling if not _GENERIC.search(line)), first)
    else:
        line = first
    return Symptom(outcome, pattern_for(line))


def is_generic(message: str) -> bool:
    return bool(_GENERIC.search(message))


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
    pattern = pattern.rstrip("\\ ")
    assert compile_pattern(pattern).search(message)
    return pattern
