"""Calling a module through an Executor, and reading back what it gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from iree_regress.execution import buffers
from iree_regress.execution.buffers import Output, Printed
from iree_regress.execution.driver import LOAD_ONLY, compile_driver, driver_text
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

    @property
    def scalars(self) -> dict[int, int]:
        """The bits of the arguments that are no buffers, by position."""
        return {
            position: buffers.scalar_bits(self.arguments[position], port)
            for position, port in enumerate(self.entry.arguments)
            if not port.is_buffer
        }


@dataclass(frozen=True)
class Outputs:
    launch: Launch
    results: tuple[Output, ...] = ()
    arguments: dict[int, Output] = field(default_factory=dict)


@dataclass(frozen=True)
class _Wanted:
    port: Port
    stem: Path
    element: str
    """As far as it is known before the call."""


def execute(
    executor: Executor, work: Workdir, module: Module, call: Call | None, variant: int = 0
) -> Outputs | Failure | NotRun:
    """With no call, the module is only loaded, which runs its initialisers."""
    wanted = _wanted(work, call) if call else []
    flags = [f"--module={compile_driver(work, _driver(call)).name}", "--function=call"]
    for position, array in enumerate(call.arguments if call else ()):
        if call and call.entry.arguments[position].is_buffer:
            flags.append(buffers.input_flag(array, work.folder / f"input-{position}"))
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
    values = list(map(lambda *each: _read(work, *each), wanted, printed, files))
    count = len(call.entry.results) if call else 0
    arguments = dict(zip(call.read_back if call else (), values[count:], strict=True))
    return Outputs(launch, tuple(values[:count]), arguments)


def _driver(call: Call | None) -> str:
    if not call:
        return LOAD_ONLY
    return driver_text(call.entry, call.scalars, call.read_back)


def _wanted(work: Workdir, call: Call) -> list[_Wanted]:
    results = [
        _Wanted(port, work.folder / f"result-{n}", buffers.declared_element(port))
        for n, port in enumerate(call.entry.results)
    ]
    elements = {n: BY_NAME[call.arguments[n].dtype.name].element for n in call.read_back}
    return results + [
        _Wanted(call.entry.arguments[n], work.folder / f"argument-{n}", element)
        for n, element in elements.items()
    ]


def _file(work: Workdir, value: _Wanted, label: str) -> Path | None:
    suffix = buffers.suffix_for(label) if value.port.is_buffer else ""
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
