"""References that do not fit their program. That is the repro's fault, and never IREE's."""

import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from iree_regress.evaluation.compile import compile_program
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.buffers import declared_element, scalar_bits
from iree_regress.execution.entry_points import EntryPoint, Port
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.mlir import syntax
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.reference.values import Array, Values
from iree_regress.system.faults import Fault
from iree_regress.toolchain.releases import KEEP_F64

# These flags change the types in the entry's signature too.
_CONVERSION = re.compile(r"--iree-(input|opt)-(de|pro)mote-\w+-to-\w+(=(true|1))?")


def check_before_calls(work: Workspace, entries: Sequence[EntryPoint], values: Values) -> None:
    # A control may pass a wrong shape on purpose, to see the module refuse it.
    on_purpose = any(each.outcome is Outcome.RUN_ERROR for each in work.recipe.expectations)
    for entry, (prefix, call) in zip(entries, values.labelled(), strict=True):
        place = f"{work.recipe.reference}: {prefix}"
        if len(entry.arguments) != len(call.arguments):
            raise Fault(
                f"{place}{_giver(values)} gives {len(call.arguments)} tensors, "
                f"but @{entry.name} takes {len(entry.arguments)}"
            )
        for position, (port, array) in enumerate(zip(entry.arguments, call.arguments, strict=True)):
            if not port.is_buffer:
                _check_scalar(f"{place}argument {position} of @{entry.name}", port, array)
                if position in call.updated:
                    raise Fault(f"{place}argument {position} is a scalar, and cannot be updated")
            tensor = TensorType.parse(port.type)
            if tensor and not tensor.fits(array.shape) and not on_purpose:
                raise _misfit(place, entry, position, array, tensor)


def check_after_calls(
    work: Workspace,
    entries: Sequence[EntryPoint],
    values: Values,
    failures: Sequence[Failure],
    passes_in: Callable[[Workspace], bool],
) -> None:
    """The causes that take a failure to tell, since the runtime lets some misfits pass."""
    recipe = work.recipe
    claimed = (failure.refused or recipe.expects(failure) for failure in failures)
    if all(claimed):
        return
    conversions = [flag for flag in work.compile_command() if _CONVERSION.fullmatch(flag)]
    refusals = [f for f in failures if any("element type mismatch" in m for m in f.messages)]
    if conversions and refusals:
        raise Fault(
            f"{recipe.reference}: {conversions[0]} changes the types that "
            f"@{entries[refusals[0].call or 0].name} takes, "
            f"and {_giver(values)} has to follow: {refusals[0].headline}"
        )
    for entry, (prefix, call) in zip(entries, values.labelled(), strict=True):
        for position, (port, array) in enumerate(zip(entry.arguments, call.arguments, strict=True)):
            tensor = TensorType.parse(port.type)
            if tensor and not conversions and not _has_dtype(array, tensor, bool(refusals)):
                raise _misfit(f"{recipe.reference}: {prefix}", entry, position, array, tensor)
    if _demotes_f64(work) and not any(map(recipe.describes, failures)):
        _check_demotion(work, entries, failures, passes_in)


def _giver(values: Values) -> str:
    return "calls()" if values.names_entries else "inputs()"


def _check_scalar(place: str, port: Port, array: Array) -> None:
    if array.ndim:
        raise Fault(f"{place} is a scalar, so its input must have no dimensions")
    try:
        scalar_bits(array, port)
    except ValueError:
        raise Fault(f"{place} is {declared_element(port)}, which cannot hold {array}") from None


def _has_dtype(array: Array, tensor: TensorType, mind_the_sign: bool) -> bool:
    if mind_the_sign and tensor.element.startswith(("si", "ui")):
        return array.dtype.name == tensor.dtype
    return array.dtype.name.removeprefix("u") == tensor.dtype.removeprefix("u")


def _misfit(
    place: str, entry: EntryPoint, position: int, array: Array, tensor: TensorType
) -> Fault:
    shape = ", ".join("?" if size is None else str(size) for size in tensor.shape)
    return Fault(
        f"{place}input {position} is {array.dtype.name} of shape "
        f"{list(array.shape)}, but @{entry.name} takes {tensor.dtype} of shape [{shape}]"
    )


def _demotes_f64(work: Workspace) -> bool:
    name = KEEP_F64.partition("=")[0]
    if any(flag.startswith(name) for flag in work.compile_command()):
        return False
    return syntax.computes_in_f64(syntax.without_data(work.program))


def _check_demotion(
    work: Workspace,
    entries: Sequence[EntryPoint],
    failures: Sequence[Failure],
    passes_in: Callable[[Workspace], bool],
) -> None:
    """IREE documents that it computes f64 as f32 unless it is told not to."""
    in_signature = any("f64" in port.type for e in entries for port in (*e.arguments, *e.results))
    of_types = any(
        each.stage is Stage.EXECUTION or (each.mismatch and each.mismatch.expected == "f64")
        for each in failures
    )
    with tempfile.TemporaryDirectory(dir=work.folder) as folder:
        flags = (*work.extra_flags, KEEP_F64)
        exact = replace(work, extra_flags=flags, folder=Path(folder), metrics={})
        for file in work.folder.glob("*"):  # What INPUT and RUN lines made, and no output.
            if file.name == "input.mlir" or file.name.startswith("scratch.tmp"):
                (exact.folder / file.name).symlink_to(file)
        explained = (in_signature and of_types) if compile_program(exact) else passes_in(exact)
    if explained:
        raise Fault(
            f"{work.repro.path}: IREE computes f64 as f32 by default, as it documents, and that "
            f"is why it departs from the reference. Add the line: // FLAGS: {KEEP_F64}"
        )
