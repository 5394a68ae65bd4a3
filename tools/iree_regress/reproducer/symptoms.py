"""Which failures a reproducer is for, and how a shell script knows them by their output."""

import re
from collections.abc import Sequence

from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.repro.patterns import ISLAND, Symptom, compile_pattern

# With a sanitizer, a crash is a report and exit 1.
CRASH = "crashed with signal|Sanitizer"
HANG = "timed out after [0-9.]+ s"
_FILECHECK = r"error: [A-Za-z0-9_-]+: "
# A GPU reports a wild access in the driver's words, and not in the emulator's.
_BAD_ACCESS = "[Mm]emory access fault|hipErrorIllegalAddress|HSA_STATUS_ERROR"
_LONGEST = 120
_LAST_WORDS = 5
_CLASSES = {
    r"\d": "[0-9]",
    r"\w": "[[:alnum:]_]",
    r"\s": "[[:space:]]",
    r"\S": "[^[:space:]]",
    "(?:": "(",
    "*?": "*",
    "+?": "+",
}


def failures_to_show(failures: Sequence[Failure]) -> list[Failure]:
    """The first that a BUG line describes, or else the first, and those of the same kind."""
    shown = [each for each in failures if each.described] or list(failures)
    return [each for each in shown if _kind(each) == _kind(shown[0])]


def _kind(failure: Failure) -> object:
    return failure.outcome, Stage.RESULT if failure.mismatch else failure.stage, failure.call


def output_pattern(failure: Failure, bugs: Sequence[Symptom]) -> str:
    """For `grep -E`. A BUG line's pattern comes first, since it holds across releases."""
    if failure.timeout:
        return HANG
    if failure.signal or failure.sanitizer:
        return CRASH
    if failure.emulated and not failure.program:
        ending = " ".join(failure.headline.split()[-_LAST_WORDS:])
        return f"emulator: .*{_any_numbers(ending)}|{_BAD_ACCESS}"
    if failure.outcome is Outcome.CHECK and not failure.program:
        by_filecheck = any(re.match(_FILECHECK, message) for message in failure.messages)
        return _FILECHECK if by_filecheck else "exit status [0-9]{1,2}$"
    for bug in bugs:
        if bug.pattern and any(map(compile_pattern(bug.pattern).search, failure.messages)):
            return extended_regex(bug.pattern)
    if "and no message" in failure.headline:
        return "exit status [0-9]{1,2}$"
    return _any_numbers(failure.messages[0][:_LONGEST])


def _any_numbers(message: str) -> str:
    """A pattern for it with any paths and numbers."""
    pieces = re.split(r"(\S*/\S*|0x[0-9a-f]+|\d+)", message)
    varying = ["[0-9]+" if piece.isdigit() else ".*" for piece in pieces]
    return "".join(varying[n] if n % 2 else _literal(piece) for n, piece in enumerate(pieces))


def extended_regex(pattern: str) -> str:
    """A BUG or EXPECT line's pattern in POSIX's syntax."""
    pieces = ISLAND.split(pattern)
    return "".join(_island(piece) if n % 2 else _literal(piece) for n, piece in enumerate(pieces))


def filecheck_pattern(pattern: str) -> str:
    """The same for a check line, in which `[[` would name a variable."""
    pieces = [f"{{{{{_island(p)}}}}}" if n % 2 else p for n, p in enumerate(ISLAND.split(pattern))]
    return "".join(p if n % 2 else p.replace("[[", r"{{\[\[}}") for n, p in enumerate(pieces))


def _island(regex: str) -> str:
    regex = re.sub(r"\\.|\(\?:|[*+]\?", lambda found: _CLASSES.get(found[0], found[0]), regex)
    return f"({regex})" if "|" in regex else regex


def _literal(text: str) -> str:
    return re.sub(r"[^ -~]+", ".*", re.sub(r"[\\.\[*+?(){|^$]", r"\\\g<0>", text))
