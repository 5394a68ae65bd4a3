"""The call that shows a failure at run time, and the values that it should give."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np

from iree_regress.evaluation.comparing import Compared, values_to_compare
from iree_regress.execution import buffers
from iree_regress.execution.calls import Call
from iree_regress.execution.driver import driver_text
from iree_regress.execution.entry_points import EntryPoint, Port
from iree_regress.failures.failure import Stage
from iree_regress.mlir.dtypes import BY_ELEMENT, BY_NAME
from iree_regress.reference.tolerance import DefaultTolerance
from iree_regress.reference.values import Array, Values
from iree_regress.system.process import command_line

_CALLER_COMMENT = """\
// Calls the program with its scalars, and returns its results{arguments}.
// A float scalar comes and goes as its bits, since iree-run-module would round it.
"""
LOADER = """\
// Does nothing, so that iree-run-module only loads the program and runs its initializers.
vm.module @caller {
  vm.export @call
  vm.func @call() {
    vm.return
  }
}
"""


@dataclass(frozen=True)
class CheckedCall:
    call: Call
    compared: tuple[Compared, ...]

    @classmethod
    def of(cls, entry: EntryPoint, values: Values, subjects: Collection[str]) -> "CheckedCall":
        """It compares the values that `subjects` name, such as `result 0`."""
        compared = tuple(v for v in values_to_compare(entry, values) if v.subject in subjects)
        read_back = tuple(value.number for value in compared if value.stage is Stage.ARGUMENT)
        return cls(Call(entry, values.arguments, read_back), compared)

    @property
    def outputs(self) -> dict[tuple[Stage, int], Port]:
        """What the function that is called returns, in order."""
        entry = self.call.entry
        results = {(Stage.RESULT, n): port for n, port in enumerate(entry.results)}
        return results | {(Stage.ARGUMENT, n): entry.arguments[n] for n in self.call.read_back}

    @property
    def inputs(self) -> dict[int, Array]:
        """By position. The caller holds the scalars."""
        pairs = enumerate(zip(self.call.arguments, self.call.entry.arguments, strict=True))
        return {position: array for position, (array, port) in pairs if port.is_buffer}

    @property
    def caller(self) -> str:
        """A module to call in place of the program, for what iree-run-module cannot pass or show.

        Empty where none is needed.
        """
        call = self.call
        ports = (*call.entry.arguments, *call.entry.results)
        if not call.read_back and all(port.is_buffer for port in ports):
            return ""
        arguments = "".join(f", then argument {n}" for n in call.read_back)
        comment = _CALLER_COMMENT.format(arguments=arguments)
        if all(port.is_buffer for port in ports):
            comment = comment.replace(" with its scalars", "").partition("\n")[0] + "\n"
        return comment + driver_text(
            call.entry, call.scalars, call.read_back, module="caller", twice=False
        )


def write_values(checked: CheckedCall, folder: Path, out: str) -> tuple[list[str], list[str]]:
    """Saves inputs and expected values. Gives iree-run-module's flags, and the lines to compare."""
    flags = [
        buffers.input_flag(array, folder / f"input-{position}")
        for position, array in checked.inputs.items()
    ]
    compared = {(value.stage, value.number): value for value in checked.compared}
    lines: list[str] = []
    printed = 0
    for key, port in checked.outputs.items():
        if not (value := compared.get(key)):
            flags.append("--output=")
        elif port.is_buffer:
            stem = value.subject.replace(" ", "-")
            expected = buffers.input_flag(value.expected, folder / f"expected-{stem}")
            expected = expected.rpartition("@")[2]
            actual = f"{out}/{stem}{Path(expected).suffix}"
            flags.append(f"--output=@{actual}")
            size = value.expected.real.itemsize
            words = [
                value.subject,
                actual,
                expected,
                str(size),
                *_settings(value, value.expected.dtype),
            ]
            lines.append(command_line(["compare", *words]))
        else:
            flags.append("--output=-")
            printed += 1
            bits = buffers.scalar_bits(value.expected, port)
            words = [value.subject, str(printed), str(bits), *_settings(value, _as_passed(port))]
            lines.append(f"{command_line(['compare_scalar', *words])}  # {value.expected}")
    return flags, lines


def _as_passed(port: Port) -> "np.dtype[np.generic]":
    if port.kind in "fF":
        return np.dtype("float32" if port.kind == "f" else "float64")
    return BY_ELEMENT.get(buffers.declared_element(port), BY_NAME["int64"]).numpy


def _settings(value: Compared, dtype: "np.dtype[np.generic]") -> list[str]:
    """For compare.awk."""
    rtol, atol = value.tolerance
    settings: dict[str, object] = {"rtol": f"{rtol:g}", "atol": f"{atol:g}"}
    if dtype.kind in "biu" or dtype.name.endswith("e8m0fnu"):
        settings["bits"] = 1 if dtype.kind == "b" else 8 * dtype.itemsize
        settings["signed"] = int(dtype.kind == "i")
    else:
        info = ml_dtypes.finfo(dtype)
        settings |= {"bits": info.bits, "mantissa": info.nmant, "bias": 1 - info.minexp}
        if dtype.name.endswith(("fn", "fnuz")):
            settings["specials"] = "fnuz" if dtype.name.endswith("fnuz") else "fn"
        if dtype.kind == "c":
            settings["complex"] = 1
        smallest = float(info.smallest_normal) * (1 + rtol)
        is_default = isinstance(value.tolerance, DefaultTolerance)
        if is_default and dtype == np.float16 and (abs(value.expected) > smallest).any():
            settings["flush"] = f"{smallest:g}"
    return [f"{name}={setting}" for name, setting in settings.items()]
