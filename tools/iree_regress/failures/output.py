"""From what a program printed to a Failure, or to a Fault where the machine is to blame."""

import re
import signal
from collections.abc import Iterator
from dataclasses import replace

from iree_regress.failures.crashes import sanitizer_report, stack_in
from iree_regress.failures.failure import ASSERTION, Failure, Outcome, Stage
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.process_watch import only_absurd_allocations_fail

_MOST_MESSAGES = 100
_LINE_LIMIT = 600
_ASSERTION_LIMIT = 2000
_LINES_AT_EACH_END = 30_000

_SET_UP_TROUBLE = re.compile(
    r"No space left on device|Disk quota exceeded|File too large"
    r"|IO failure on output stream(?!: Bad address)"  # That one is a wild pointer of IREE's.
    r"|failed to create temporary file|Too many open files|Read-only file system"
    r"|Cannot allocate memory"
    r"|error while loading shared libraries|fork: .*Resource temporarily unavailable"
    r"|RESOURCE_EXHAUSTED; (?:libc|system) allocator failed"
    r"|cannot map zero-fill pages|failed to map segment|pthread_create failed"
    r"|LeakSanitizer has encountered a fatal error|ThreadSanitizer: unexpected memory mapping"
    r"|Shadow memory range interleaves|ASan runtime does not come first|ReserveShadowMemoryRange"
)
# A part that was not built, or not installed. Every commit would fail alike.
_LACK_IN_BUILD = re.compile(
    r"^(?:error: )?(?:required embedded linker tool .* not found|unable to find iree-lld"
    r"|IREE was not built with support for LLD|cannot find ROCM bitcode files"
    r"|consteval requested device .* not registered)"
    r"|no driver 'local-(?:task|sync)' registered"
)
_MAY_BE_A_LACK = re.compile(r"linker tool|iree-lld|for LLD|bitcode files|registered")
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
_ERROR_PLACE = re.compile(r"^(.{1,4096}?:\d+):\d+: (?:error: |note: called from)", re.MULTILINE)
# Where a location has only a name, such as that of an ONNX node, it is printed after the severity.
_NAMED_PLACE = re.compile(r'\b(error: |warning: |note: )loc\(.{0,2000}?"([^"\n]*+)"[])]*\): ')
_FAILED_PASS = re.compile(r"IR Dump After (.+?) Failed")
_DUMP_BANNER = re.compile(r"// -----// IR Dump (?:Before|After) ")
_NOISE = re.compile(
    r"\s*#?\d+\s.*0x[0-9a-f]{6,}|Stack dump|0\.\tProgram arguments|Please report issues"
    r"|=+$|\w+Sanitizer:DEADLYSIGNAL"
    r"|PLEASE submit|note: (?:see current operation|called from|diagnostic emitted)"
    r"|note: (?:scanning from here|possible intended match here)"
    r"|.*line \d+: +\d+ (?:Segmentation|Abort|Illegal|Trace|Bus|Floating)"
    r"|(?:Segmentation fault|Aborted|Illegal instruction|Trace/breakpoint trap)"
)
_PASS_NAMES = (
    re.compile(r"Pipeline failed while executing \[?`(.+?)` on"),
    _FAILED_PASS,
)


def failure_of(stage: Stage, program: str, finished: process.Finished, timeout: float) -> Failure:
    """A hang, a crash or an error, by the way in which the program ended."""
    said = tuple(messages(finished.output)[:_MOST_MESSAGES])
    if finished.timed_out:
        return Failure(Outcome.HANG, stage, program=program, timeout=timeout)
    if report := sanitizer_report(finished.output):
        said = (report.summary, *messages(finished.output[: report.start])[:_MOST_MESSAGES])
        stack = stack_in(finished.output[report.start :])
        return Failure(
            Outcome.CRASH, stage, said, program=program, sanitizer=report.sanitizer, stack=stack
        )
    if finished.crashed:
        name, stack = signal.Signals(-finished.status).name, stack_in(finished.output)
        if asserted := _assertion_in(finished.output):
            assertion, place = asserted
            said, stack = (assertion, *(m for m in said if m != assertion)), (*place, *stack)
        return Failure(Outcome.CRASH, stage, said, program=program, signal=name, stack=stack)
    said = said or (f"{program} exited with status {finished.status} and no message",)
    locations = error_places(finished.output)
    return Failure(Outcome.ERROR, stage, said, program=program, locations=locations)


def with_sanitizers_heeded(finished: process.Finished) -> process.Finished:
    """A sanitizer exits with a plain status, or lets the program go on. Its report is a crash, as
    if it had been told to abort."""
    if finished.timed_out or finished.crashed or not sanitizer_report(finished.output):
        return finished
    return replace(finished, status=-signal.SIGABRT)


def raise_if_set_up_failed(output: str, program: str, input_size: int | None = None) -> None:
    """`input_size` is that of the program that a compiler was given."""
    absurd = input_size is not None and only_absurd_allocations_fail(input_size)
    if _SET_UP_TROUBLE.search(output) or _OUT_OF_MEMORY.search(output):
        for line in messages(output):
            ours = _SET_UP_TROUBLE.search(line) or (_OUT_OF_MEMORY.search(line) and not absurd)
            # One crash prints the C library's memory, with every error text in it.
            if ours and line.isprintable():
                raise Fault(f"{program} failed because of this machine, not IREE: {line}")
    if _MAY_BE_A_LACK.search(output):
        for line in filter(_LACK_IN_BUILD.search, messages(output)):
            raise Fault(f"{program} failed because this build of IREE lacks a part: {line}")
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


def dumps_after_a_failure(output: str) -> bool:
    return bool(_FAILED_PASS.search(output))


def messages(output: str) -> list[str]:
    """Errors first. Paths, echoed source, IR dumps and stack frames are left out: a BUG pattern
    must not match a file's name or its own text, nor depend on a symbolizer."""
    lines = list(dict.fromkeys(_message_lines(output)))
    first = next((n for n, line in enumerate(lines) if _is_error(line)), 0)
    return sorted(lines[first:] + lines[:first], key=lambda line: line.startswith("warning: "))


def error_places(output: str) -> tuple[str, ...]:
    """FILE:LINE of each error and of the lines that call it, or else its location's name."""
    lines = [place.rpartition("/")[2] for place in _ERROR_PLACE.findall(output)]
    names = [name for kind, name in _NAMED_PLACE.findall(output) if name and kind == "error: "]
    return tuple(dict.fromkeys([*lines, *names]))[:_MOST_MESSAGES]


def _assertion_in(output: str) -> tuple[str, tuple[str, ...]] | None:
    """The one that failed, and its FILE:LINE if the output has that. It may follow a dump of IR,
    and stand after the name of a function that fills pages."""
    for line in reversed(output.splitlines()[-_LINES_AT_EACH_END:]):
        if found := _asserted(line):
            place = re.search(r"([\w.+-]{1,200}:\d+)[:!]", line[:5000])
            return found, (place[1],) if place else ()
    return None


def _asserted(line: str) -> str:
    """Without the file and the line, which move with every commit."""
    start = max(line.find("Assertion "), line.find("UNREACHABLE executed"))
    is_source = line.lstrip().startswith("//")
    if start < 0 or is_source or not (found := ASSERTION.match(line, start)):
        return ""
    place = r" at \S+:\d+!$|, function .*, file .*| \(\S+: \w+: \d+\)$"
    return re.sub(place, "", found[0][:_ASSERTION_LIMIT])


def _is_error(line: str) -> bool:
    return line.startswith("error: ") and "failed to translate executables" not in line


def _message_lines(output: str) -> Iterator[str]:
    lines = output.splitlines()
    del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    in_dump = False
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if assertion := _asserted(line):
            yield assertion
            continue
        line = _NAMED_PLACE.sub(r"\1", line[: 4 * _LINE_LIMIT], count=1)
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
