"""Running a compiled module, and holding what it gives against the reference."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from iree_regress.evaluation.compile import describe_failure
from iree_regress.evaluation.result import Failure, Outcome
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution import buffers
from iree_regress.execution.devices import Device
from iree_regress.execution.driver import LOAD_ONLY, compile_driver, driver_text
from iree_regress.execution.module_interface import Function, Interface, read_interface
from iree_regress.failures import diagnosis
from iree_regress.mlir import source, syntax
from iree_regress.reference.compare import EXACT, mismatch, tolerance_for
from iree_regress.reference.values import Array, Values, is_numpy_native
from iree_regress.system import process
from iree_regress.system.faults import Fault


@dataclass(frozen=True)
class _Wanted:
    """One value that is compared."""

    subject: str
    kind: str
    expected: Array
    tolerance: tuple[float, float]
    file: Path


def load_module(work: Workspace, device: Device) -> list[Failure]:
    """All that can be tried without a reference: it loads, and its initialisers run."""
    finished, argv = _run(work, device, compile_driver(work, LOAD_ONLY), [])
    return [] if finished.ok else [_run_failure(work, finished, argv)]


def run_and_compare(work: Workspace, device: Device, values: Values) -> list[Failure]:
    interface = _interface(work)
    entry = _entry(work, interface)
    _check_arguments_fit(work, entry, values)
    if len(entry.results) != len(values.results):
        text = f"result count: {len(entry.results)}, expected {len(values.results)}"
        return [Failure(Outcome.WRONG, "result count", text)]
    read_back = _arguments_to_read_back(work, entry, values)
    wanted = _wanted(work, entry, values, read_back)
    if not wanted:
        raise Fault(f"{work.recipe.reference}: no result and no argument is left to compare")
    for value in wanted:
        if value.kind == "r" and not _can_save(work, value.expected):
            text = f"this release's runtime cannot save {value.subject} ({value.expected.dtype})"
            return [Failure(Outcome.RUN_ERROR, "run", text, refused=True)]
    driver = compile_driver(work, driver_text(interface.name, entry, values.arguments, read_back))
    flags = [
        buffers.input_flag(array, work.folder / f"input-{position}")
        for position, array in enumerate(values.arguments)
        if entry.arguments[position] == "r"
    ]
    flags += ["--output_max_element_count=0", *["--output=-"] * len(wanted)]
    flags += [f"--output=@{value.file.name}" for value in wanted if value.kind == "r"]
    finished, argv = _run(work, device, driver, flags, work.folder / "run.out")
    printed = buffers.printed_values((work.folder / "run.out").read_text(errors="replace"))
    pairs = list(zip(wanted, printed[-len(wanted) :], strict=False))
    # A value of another type may be what stopped the runtime from saving it.
    problems = {v.subject: buffers.type_mismatch(p, v.expected) for v, p in pairs if v.kind == "r"}
    if len(pairs) < len(wanted) or not (finished.ok or any(problems.values())):
        return [_run_failure(work, finished, argv)]
    if finished.ok:
        problems = {v.subject: problems.get(v.subject) or _compare(v, p) for v, p in pairs}
    given = _given_names(work, entry) if any(problems.values()) else {}
    names = {subject: f" ({name})" for subject, name in given.items()}
    return [
        Failure(Outcome.WRONG, s, f"{s}{names.get(s, '')}: {problem}", _shown(work, argv))
        for s, problem in problems.items()
        if problem
    ]


def _given_names(work: Workspace, entry: Function) -> dict[str, str]:
    """The lowering of the torch dialect leaves them out of the module, so the text is asked too."""
    if entry.given_names or source.is_bytecode(work.program):
        return entry.given_names
    functions = syntax.functions(syntax.outline(work.program))
    named = next((f.given_names for f in functions if f.name == entry.name), {})
    return {f"argument {position}": name for position, name in named.items()}


def _compare(value: _Wanted, printed: buffers.Printed) -> str:
    if value.kind != "r":
        actual = buffers.read_scalar(printed, value.kind, value.expected)
    else:
        try:
            actual = buffers.read_buffer(value.file, value.expected)
        except (OSError, ValueError, EOFError) as error:
            raise Fault(f"cannot read {value.file} back (is the disk full?): {error}") from None
    return mismatch(actual, value.expected, value.tolerance)


def _interface(work: Workspace) -> Interface:
    try:
        return read_interface(work.module)
    except ValueError:
        raise Fault(
            f"{work.repro.path}: with these flags the compiler's output is not a module to run"
        ) from None


def _entry(work: Workspace, interface: Interface) -> Function:
    public = [n for n in interface.functions if not n.startswith("__") and "$async" not in n]
    name = work.recipe.entry or (public[0] if len(public) == 1 else "main")
    if name not in interface.functions:
        raise Fault(
            f"{work.repro.path}: there is no public function @{name}; "
            f"ENTRY names one of: {', '.join(public) or 'none'}"
        )
    return interface.functions[name]


def _check_arguments_fit(work: Workspace, entry: Function, values: Values) -> None:
    count = len(entry.arguments) - 2 * entry.takes_fences
    if count != len(values.arguments):
        raise Fault(
            f"{work.recipe.reference}: inputs() gives {len(values.arguments)} tensors, "
            f"but @{entry.name} takes {count}"
        )
    for position, array in enumerate(values.arguments):
        if entry.arguments[position] != "r" and (array.ndim or position in values.updated):
            raise Fault(
                f"{work.recipe.reference}: argument {position} of @{entry.name} is a scalar, "
                "so its input must have no dimensions and stay as it is"
            )


def _can_save(work: Workspace, array: Array) -> bool:
    return is_numpy_native(array.dtype) or work.programs.writes_raw_outputs


def _arguments_to_read_back(work: Workspace, entry: Function, values: Values) -> list[int]:
    return [
        position
        for position, array in enumerate(values.arguments)
        if position in values.updated
        or (values.check_arguments and entry.arguments[position] == "r" and _can_save(work, array))
    ]


def _wanted(
    work: Workspace, entry: Function, values: Values, read_back: list[int]
) -> list[_Wanted]:
    def wanted(subject: str, kind: str, expected: Array, computed: bool) -> _Wanted:
        tolerance = tolerance_for(expected.dtype, values.tolerance) if computed else EXACT
        file = buffers.file_for(expected, work.folder / subject.replace(" ", "-"))
        return _Wanted(subject, kind, expected, tolerance, file)

    results = enumerate(zip(entry.results, values.results, strict=True))
    return [wanted(f"result {n}", kind, array, True) for n, (kind, array) in results] + [
        wanted(
            f"argument {n}", "r", values.updated.get(n, values.arguments[n]), n in values.updated
        )
        for n in read_back
    ]


def _run(
    work: Workspace, device: Device, driver: Path, flags: list[str], stdout: Path | None = None
) -> tuple[process.Finished, list[str]]:
    with device.lease(work.session) as uri:
        argv = [*_command(work, uri, driver), *flags]
        finished = work.run_patiently(argv, stdout=stdout)
        if not finished.ok:
            device.check_still_works(uri)
    return finished, argv


def _command(work: Workspace, uri: str, driver: Path) -> list[str]:
    return [
        str(work.programs.runtime),
        *[f"--device={uri}"] * work.recipe.devices,
        *map(work.expand_flag, work.recipe.run_flags),
        f"--module={work.module.name}",
        f"--module={driver.name}",
        "--function=call",
    ]


def _shown(work: Workspace, argv: list[str]) -> str:
    return f"(cd {shlex.quote(str(work.folder))} && {process.command_line(argv)})"


def _run_failure(work: Workspace, finished: process.Finished, argv: list[str]) -> Failure:
    (work.folder / "run.log").write_text(finished.output)
    _, lines = describe_failure("iree-run-module", finished, work.recipe.timeout)
    # A status starts with a line of the runtime's source, which moves with every release.
    text = diagnosis.compose(*map(diagnosis.without_source_location, lines[:12]))
    refused = "unknown flag" in finished.output.lower() and "--" in finished.output
    return Failure(Outcome.RUN_ERROR, "run", text, _shown(work, argv), refused)
