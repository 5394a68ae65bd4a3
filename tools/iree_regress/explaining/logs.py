"""The failure in a pasted log. The log is only read: no command or program in it is run."""

import itertools
import re
from collections import deque
from collections.abc import Sequence
from typing import IO

from iree_regress.adding.report.commands import find_commands
from iree_regress.adding.report.failure import STATUS, find_failure
from iree_regress.adding.report.versions import find_version
from iree_regress.adding.sources.gathering import TEXT_READ
from iree_regress.adding.sources.material import ReportText, plain_text
from iree_regress.explaining.finding import Explanation, Finding
from iree_regress.failures import output
from iree_regress.failures.failure import ASSERTION, Failure, Outcome, Stage
from iree_regress.mlir import source
from iree_regress.mlir.places import Place
from iree_regress.recognising.known_bugs import KnownBugs
from iree_regress.recognising.sighting import Sighting
from iree_regress.recognising.traits import op_names
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import FAMILIES
from iree_regress.toolchain.versions import Version

_MOST_MESSAGES = 20
_SIGNALS = {
    "SIGABRT": r"SIGABRT|Aborted|Assertion |UNREACHABLE|LLVM ERROR|Error code: -6\b",
    "SIGSEGV": r"SIGSEGV|Segmentation fault|Error code: -11\b",
}
_ONLY_A_LOG = "With the program itself, a match can be confirmed and ways around can be tried."


def explain_log(
    name: str, stream: IO[bytes], known: KnownBugs, target: str, version: Version | None
) -> Explanation:
    """`target` and `version` take the place of those that the log names."""
    texts = [ReportText(name, _text_of(name, stream))]
    failure, lines = _failure_in(texts), _lines_of_program(texts[0].content)
    named = (each for command in find_commands(texts) for each in command.backends)
    target = target or next((each for each in named if each in FAMILIES), "")
    version = version or find_version(texts).version
    op = next(iter(op_names(lines)), failure.op)
    location = next(iter(failure.locations), "")
    finding = Finding(target, version.name if version else "", failure, notes=[_ONLY_A_LOG])
    finding.where = Place(op, location=location) if op or location else None
    finding.matches = known.matches(Sighting(failure, target, version, lines))
    return Explanation(name, [finding])


def _text_of(name: str, stream: IO[bytes]) -> str:
    """Of a long log its start and its end, since a dump of IR may lie between."""
    head = stream.read(TEXT_READ)
    if b"\0" in head[:4096]:
        raise Fault(f"{name} is no UTF-8 text; a program's name ends in .py, .onnx or .mlir")
    tail = deque(iter(lambda: stream.read(TEXT_READ // 4), b""), maxlen=4)
    return plain_text(source.tidy(b"".join([head, *tail])).decode(errors="replace"))


def _failure_in(texts: Sequence[ReportText]) -> Failure:
    reported, text = find_failure("", texts), texts[0].content
    if not (reported.messages or reported.has_a_crash_log or re.search(_SIGNALS["SIGSEGV"], text)):
        raise Fault(
            f"{texts[0].origin} was read as a log, and has no error or crash of IREE's in it. "
            "A program's name ends in .py, .onnx or .mlir; a wrong value needs the program"
        )
    said = [m if re.match(STATUS, m) else f"error: {m}" for m in reported.messages]
    outcome, stage, signal = Outcome.ERROR, Stage.COMPILE, ""
    if Outcome.CRASH in reported.outcomes:
        outcome = Outcome.CRASH
        signal = next((s for s, words in _SIGNALS.items() if re.search(words, text)), "not named")
        said = [*filter(ASSERTION.match, output.messages(text)), *said]
    if reported.concerns_run_time and not reported.has_a_crash_log and not _has_an_error(said):
        outcome, stage = Outcome.RUN_ERROR, Stage.EXECUTION
    return Failure(
        outcome,
        stage,
        tuple(said[:_MOST_MESSAGES]),
        program="iree-compile" if stage is Stage.COMPILE else "iree-run-module",
        signal=signal,
        failing_pass=output.failing_pass(text) or next(iter(reported.passes), ""),
        locations=output.error_places(text),
    )


def _has_an_error(messages: Sequence[str]) -> bool:
    return any(message.startswith("error: ") for message in messages)


def _lines_of_program(text: str) -> str:
    """Those that the compiler echoes under a message, which has a caret under it in turn."""
    pairs = itertools.pairwise(text.split("\n"))
    echoed = [line[:2000] for line, under in pairs if under.rstrip("~ ").endswith(" ^")]
    return "\n".join(dict.fromkeys(echoed[:_MOST_MESSAGES]))
