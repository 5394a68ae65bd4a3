"""What a crash prints beside its messages: a sanitizer's report, and a stack."""

import itertools
import re
from dataclasses import dataclass

_MOST_FRAMES = 10
_FRAME_LIMIT = 300

# The first line of a report, as compiler-rt prints it.
_REPORT = re.compile(
    r"^(?:==\d+==)?(?:ERROR|WARNING): (?P<name>\w+Sanitizer): (?P<what>.*)"
    r"|^(?:[^\s/]|/(?!/)).{0,4096}?(?::\d+|>|0x[0-9a-f]+\)?): runtime error: (?P<undefined>.*)",
    re.MULTILINE,
)
_DETAILS = re.compile(r" \(pid=\d+\)| (?:on (?:unknown )?address|on 0x|at pc|\(pc) ?.*")
_FRAME = re.compile(
    r"\s*#\d+ +(?:0x[0-9a-f]+ +(?:in )?)?(?P<symbolized>\S.*)"
    r"|\d+ +(?P<library>\S+) +0x[0-9a-f]{6,} *(?P<symbol>.*)"
)
_HANDLER = re.compile(
    r"PrintStackTrace|SignalHandler|libc[._-]|libpthread|__restore_rt|pthread_kill|__assert_"
    r"|^(?:__GI_)?(?:raise|gsignal|abort)\b|llvm_unreachable_internal|sigaction\.c"
)


@dataclass(frozen=True)
class SanitizerReport:
    sanitizer: str
    summary: str
    """One line, without the addresses and the process that differ between runs."""
    start: int
    """Where it begins in the output."""


def sanitizer_report(output: str) -> SanitizerReport | None:
    if "Sanitizer: " not in output and ": runtime error: " not in output:
        return None
    if not (found := _REPORT.search(output)):
        return None
    name = found["name"] or "UndefinedBehaviorSanitizer"
    what = _DETAILS.sub("", found["what"][:1000]) if found["name"] else found["undefined"][:1000]
    what = re.sub(r"\b0x[0-9a-f]{8,}", "ADDRESS", what)
    return SanitizerReport(name, f"{name}: {what}", found.start())


def stack_in(output: str) -> tuple[str, ...]:
    """The top of the first stack, without the signal's handler and frames that have no name."""
    lines = (line[: 10 * _FRAME_LIMIT] for line in output.splitlines())
    from_first = itertools.dropwhile(lambda frame: not frame, map(_FRAME.fullmatch, lines))
    frames = []
    for frame in filter(None, itertools.takewhile(bool, from_first)):
        text = frame["symbolized"] or (
            frame["symbol"] and f"{frame['symbol']} ({frame['library']})"
        )
        text = re.sub(r" \(BuildId: \w+\)|:0:0$", "", text)
        if text and not _HANDLER.search(text):
            frames.append(_shortened(re.sub(r"(?<=[ (])\.*/(?:[^\s/]+/)+", "", text)))
    return tuple(frames[:_MOST_FRAMES])


def _shortened(frame: str) -> str:
    """The file and the line come last."""
    half = _FRAME_LIMIT // 2
    return frame if len(frame) <= _FRAME_LIMIT else f"{frame[:half]}...{frame[-half:]}"
