"""Calling a module through an Executor, and reading back what it gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from iree_regress.execution import buffers
from iree_regress.execution.buffers import Output, Printed
from iree_regress.execution.driver import (
    LOAD_ONLY,
    DriverCall,
    compile_driver,
    compile_helpers,
    driver_text,
    helper_texts,
)
from iree_regress.execution.entry_points import EntryPoint, Port
from iree_regress.execution.executor import Executor, Launch, Module, NotRun
from iree_regress.execution.workdir import Workdir
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.failures.output import failure_of
from iree_regress.mlir.dtypes import BY_NAME
from iree_regress.reference.values import Array
from iree_regress.system.faults import Fault
from iree_regress.toolchain import releases

_MESSAGES = 12
_UNKNOWN_FLAG = re.compile(r"flag '[^']*' not recognized|unknown flag", re.IGNORECASE)
# A status starts with a line of the runtime's source, which moves with every release.
_SOURCE_LINE = re.compile(r"^\S+\.(?:c|cc|h|inl):\d+: ")


@dataclass(frozen=True)
class Call:
    entry: EntryPoint
    arguments: tuple[Array, ...]
    read_back: tuple[int, ...] = ()
    """The arguments that are wanted as they are after the call."""
    shared: tuple[int, ...] = ()
    """Among several calls: for each argument, a number that is the same for one buffer."""

    @property
    def numbers(self) -> tuple[int, ...]:
        return self.shared or tuple(range(len(self.arguments)))


@dataclass(frozen=True)
class Outputs:
    """Of one call."""

    launch: Launch
    results: tuple[Output, ...] = ()
    arguments: dict[int, Output] = field(default_factory=dict)


@dataclass(frozen=True)
class _Wanted:
    port: Port
    stem: Path
    element: str
    """As far as it is known before the call."""
    is_copy: bool
    """It is saved as its bytes."""


def execute(
    executor: Executor, work: Workdir, module: Module, call: Call | None
) -> Outputs | Failure | NotRun:
    """With no call, the module is only loaded, which runs its initialisers."""
    answer = _launch(executor, work, module, [call] if call else [], 0)
    return answer[0] if isinstance(answer, list) else answer


def execute_in_order(
    executor: Executor, work: Workdir, module: Module, calls: Sequence[Call], variant: int = 0
) -> tuple[list[Outputs], Failure | NotRun | None]:
    """In one process. Gives the outputs of the calls that ended, and what stopped the next.

    A process that dies gives no values and names no call, so fewer calls are then made again.
    """
    answer = _launch(executor, work, module, calls, variant)
    if isinstance(answer, list):
        return answer, None
    ended: list[Outputs] = []
    stopped, failing = answer, len(calls)
    while isinstance(stopped, Failure) and not stopped.refused and failing - len(ended) > 1:
        count = (len(ended) + failing) // 2
        answer = _launch(executor, work, module, calls[:count], variant)
        if isinstance(answer, list):
            ended = answer
        else:
            stopped, failing = answer, count
    return ended, stopped


def driver_calls(calls: Sequence[Call]) -> list[DriverCall]:
    def scalars(call: Call) -> dict[int, int]:
        ports = enumerate(call.entry.arguments)
        return {n: buffers.scalar_bits(call.arguments[n], p) for n, p in ports if not p.is_buffer}

    return [DriverCall(c.entry, c.numbers, scalars(c), c.read_back) for c in calls]


def driver_inputs(calls: Sequence[Call]) -> dict[int, Array]:
    """Each buffer as it is before the first call, in the order in which the driver takes them."""
    first: dict[int, Array] = {}
    for call in calls:
        for port, number, array in zip(
            call.entry.arguments, call.numbers, call.arguments, strict=True
        ):
            if port.is_buffer:
                first.setdefault(number, array)
    return dict(sorted(first.items()))


def _launch(
    executor: Executor, work: Workdir, module: Module, calls: Sequence[Call], variant: int
) -> list[Outputs] | Failure | NotRun:
    steps = driver_calls(calls)
    modules = [compile_helpers(work, helper_texts(steps), module.target)] if calls[1:] else []
    # A run of fewer calls leaves the driver that the command of a longer one names.
    name = f"driver-of-{len(calls)}" if calls[1:] else "driver"
    retains = work.toolchain.version < releases.FIRST_TO_RETAIN_ARGUMENTS
    text = driver_text(steps, retains=retains) if calls else LOAD_ONLY
    modules.append(compile_driver(work, text, name))
    flags = [*(f"--module={path.name}" for path in modules), "--function=call"]
    for number, array in driver_inputs(calls).items():
        flags.append(buffers.input_flag(array, work.folder / f"input-{number}"))
    wanted = [value for n in range(len(calls)) for value in _wanted(work, calls, n)]
    stdout = work.folder / "run.out"
    # How a buffer can be saved depends on its type. Where the guess was wrong, the first run tells.
    labels, elements = [value.element or "f32" for value in wanted], 0
    for last_try in (False, True):
        files = [_file(work, value, label) for value, label in zip(wanted, labels, strict=True)]
        outputs = _output_flags(wanted, files, elements)
        answer = executor.launch(work, module, [*flags, *outputs], stdout, variant)
        if not isinstance(answer, Launch):
            return answer
        launch: Launch = answer
        printed = buffers.printed_values(stdout.read_text(errors="replace"))
        printed = printed[len(printed) - len(wanted) :]
        if len(printed) < len(wanted):
            return _failure(executor, work, launch)
        labels = [each.label for each in printed]
        elements = _elements_to_print(work, wanted, printed)
        right = [_file(work, value, label) for value, label in zip(wanted, labels, strict=True)]
        if last_try or (files == right and not elements):
            break
    if not launch.finished.ok:
        return _failure(executor, work, launch)
    values = map(lambda *each: _read(work, *each), wanted, printed, files)
    return [
        Outputs(
            launch,
            tuple(islice(values, len(call.entry.results))),
            {position: next(values) for position in call.read_back},
        )
        for call in calls
    ] or [Outputs(launch)]


def _wanted(work: Workdir, calls: Sequence[Call], number: int) -> list[_Wanted]:
    call, prefix = calls[number], f"call-{number}-" * (len(calls) > 1)
    values = [
        (port, f"result-{n}", buffers.declared_element(port))
        for n, port in enumerate(call.entry.results)
    ]
    values += [
        (call.entry.arguments[n], f"argument-{n}", BY_NAME[call.arguments[n].dtype.name].element)
        for n in call.read_back
    ]
    return [
        _Wanted(port, work.folder / f"{prefix}{name}", element, number < len(calls) - 1)
        for port, name, element in values
    ]


def _file(work: Workdir, value: _Wanted, label: str) -> Path | None:
    suffix = buffers.suffix_for("i8" if value.is_copy else label) if value.port.is_buffer else ""
    saved = suffix == ".npy" or (suffix and work.programs.writes_raw_outputs)
    return value.stem.with_suffix(suffix) if saved else None


def _elements_to_print(work: Workdir, wanted: Sequence[_Wanted], printed: Sequence[Printed]) -> int:
    """A runtime that cannot save bf16 or f8 can still print them."""
    sizes = [
        each.size
        for value, each in zip(wanted, printed, strict=True)
        if buffers.suffix_for(each.label) == ".bin" and not _file(work, value, each.label)
    ]
    return max(sizes, default=0)


def _output_flags(
    wanted: Sequence[_Wanted], files: Sequence[Path | None], elements: int
) -> list[str]:
    if not wanted:
        return []
    saves = [
        f"--output=@{file.name}" if file else "--output="
        for value, file in zip(wanted, files, strict=True)
        if value.port.is_buffer
    ]
    return [f"--output_max_element_count={elements}", *["--output=-"] * len(wanted), *saves]


def _read(work: Workdir, value: _Wanted, printed: Printed, file: Path | None) -> Output:
    if not value.port.is_buffer:
        return buffers.read_scalar(printed, value.port)
    as_hex = work.toolchain.version < releases.FIRST_TO_PRINT_BF16
    try:
        return buffers.read_buffer(printed, value.element, file, as_hex=as_hex)
    except (OSError, ValueError, EOFError) as error:
        raise Fault(f"cannot read {file or value.stem} back (is the disk full?): {error}") from None


def _failure(executor: Executor, work: Workdir, launch: Launch) -> Failure:
    finished = launch.finished
    (work.folder / "run.log").write_text(finished.output)
    failure = failure_of(Stage.EXECUTION, "iree-run-module", finished, work.timeout)
    return replace(
        failure,
        outcome=Outcome.RUN_ERROR,
        messages=tuple(_SOURCE_LINE.sub("", line) for line in failure.messages[:_MESSAGES]),
        refused=bool(_UNKNOWN_FLAG.search(finished.output)),
        emulated=executor.emulated,
        command=launch.command,
    )
