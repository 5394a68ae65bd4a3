"""From what a program printed to a Failure, or to a Fault where the machine is to blame."""

import re
import signal
from collections.abc import Iterator

from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.process_watch import only_absurd_allocations_fail

_MOST_MESSAGES = 100
_LINE_LIMIT = 600
_LINES_AT_EACH_END = 30_000

_SET_UP_TROUBLE = re.compile(
    r"No space left on device|Disk quota exceeded|File too large"
    r"|IO failure on output stream(?!: Bad address)"  # That one is a wild pointer of IREE's.
    r"|failed to create temporary file|Too many open files|Read-only file system"
    r"|Cannot allocate memory"
    r"|error while loading shared libraries|fork: .*Resource temporarily unavailable"
    r"|RESOURCE_EXHAUSTED; (?:libc|system) allocator failed"
    r"|cannot map zero-fill pages|failed to map segment|pthread_create failed"
)
_OUT_OF_MEMORY = re.compile(r"std::bad_alloc|LLVM ERROR: out of memory")
# The compiler starts its linker through a shell, and prints the status as `system` returns it.
_LINKER_STATUS = re.compile(r"^Linking failed; .* exit code (-?\d+)", re.MULTILINE)
_OUTSIDE = [int(number) for number in process.OUTSIDE_SIGNALS]
_LINKER_TROUBLE = (
    dict.fromkeys((-1, 126 << 8, 127 << 8), "could not be started")
    | dict.fromkeys(_OUTSIDE, "was ended from outside")
    | {(128 + number) << 8: "was ended from outside" for number in _OUTSIDE}
)
_UNKNOWN_TO_RELEASE = re.compile(
    r"Unknown command line argument|: for the -+[\w-]+ option: "
    r"|does not refer to a registered pass|no such option"
    r"|Unknown (?:HIP|ROCM|CUDA) target|target backend '[\w-]+' not registered"
)
_LOCATED = re.compile(r"^.*?:\d+(?::\d+)?: (?=(?:error|warning|note|remark): )")
_ERROR_PLACE = re.compile(r"^(.{1,4096}?:\d+):\d+: error: ", re.MULTILINE)
_DUMP_BANNER = re.compile(r"// -----// IR Dump (?:Before|After) ")
_NOISE = re.compile(
    r"\s*#?\d+\s.*0x[0-9a-f]{6,}|Stack dump|0\.\tProgram arguments|Please report issues"
    r"|PLEASE submit|note: (?:see current operation|called from|diagnostic emitted)"
    r"|note: (?:scanning from here|possible intended match here)"
    r"|.*line \d+: +\d+ (?:Segmentation|Abort|Illegal|Trace|Bus|Floating)"
    r"|(?:Segmentation fault|Aborted|Illegal instruction|Trace/breakpoint trap)"
)
_PASS_NAMES = (
    re.compile(r"Pipeline failed while executing \[?`(.+?)` on"),
    re.compile(r"IR Dump After (.+?) Failed"),
)


def failure_of(stage: Stage, program: str, finished: process.Finished, timeout: float) -> Failure:
    """A hang, a crash or an error, by the way in which the program ended."""
    said = tuple(messages(finished.output)[:_MOST_MESSAGES])
    if finished.timed_out:
        return Failure(Outcome.HANG, stage, program=program, timeout=timeout)
    if finished.crashed:
        name = signal.Signals(-finished.status).name
        return Failure(Outcome.CRASH, stage, said, program=program, signal=name)
    said = said or (f"{program} exited with status {finished.status} and no message",)
    locations = tuple(dict.fromkeys(_error_places(finished.output)))[:_MOST_MESSAGES]
    return Failure(Outcome.ERROR, stage, said, program=program, locations=locations)


def raise_if_set_up_failed(output: str, program: str, input_size: int | None = None) -> None:
    """`input_size` is that of the program that a compiler was given."""
    absurd = input_size is not None and only_absurd_allocations_fail(input_size)
    if _SET_UP_TROUBLE.search(output) or _OUT_OF_MEMORY.search(output):
        for line in messages(output):
            ours = _SET_UP_TROUBLE.search(line) or (_OUT_OF_MEMORY.search(line) and not absurd)
            # One crash prints the C library's memory, with every error text in it.
            if ours and line.isprintable():
                raise Fault(f"{program} failed because of this machine, not IREE: {line}")
    if (link := _LINKER_STATUS.search(output)) and int(link[1]) in _LINKER_TROUBLE:
        command = output[link.end() :].lstrip(":\n").partition("\n")[0].partition(" -")[0]
        raise Fault(f"the linker of {program} {_LINKER_TROUBLE[int(link[1])]}: {command[:300]}")


def is_unknown_to_release(output: str) -> bool:
    return bool(_UNKNOWN_TO_RELEASE.search(output))


def failing_pass(output: str) -> str:
    for pattern in _PASS_NAMES:
        if found := pattern.search(output):
            return re.sub(r"\{.*", "", found[1]).rpartition("::")[2]
    return ""


def messages(output: str) -> list[str]:
    """Errors first. Paths, echoed source, IR dumps and stack frames are left out: a BUG pattern
    must not match a file's name or its own text, nor depend on a symbolizer."""
    lines = list(dict.fromkeys(_message_lines(output)))
    first = next((n for n, line in enumerate(lines) if _is_error(line)), 0)
    return sorted(lines[first:] + lines[:first], key=lambda line: line.startswith("warning: "))


def _error_places(output: str) -> Iterator[str]:
    return (place.rpartition("/")[2] for place in _ERROR_PLACE.findall(output))


def _is_error(line: str) -> bool:
    return line.startswith("error: ") and "failed to translate executables" not in line


def _message_lines(output: str) -> Iterator[str]:
    lines = output.splitlines()
    del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    in_dump = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        line = line[: 4 * _LINE_LIMIT]
        if _DUMP_BANNER.match(line):
            in_dump = True
        elif located := _LOCATED.match(line):
            line, in_dump = line[located.end() :], False
        elif re.match(r"LLVM ERROR|UNREACHABLE|error: |[\w.-]+: error: ", line):
            in_dump = False
        is_echo = following.strip(" \t~") == "^" or line.strip(" \t~") == "^"
        if line.strip() and not (in_dump or is_echo or _NOISE.match(line)):
            yield re.sub(r"  Try: '.*", "", line).strip()[:_LINE_LIMIT]
        in_dump |= line.startswith("note: see current operation")
