"""The call that shows a failure at run time, and the values that it should give."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import ml_dtypes
import numpy as np

from iree_regress.evaluation.comparing import Compared, values_to_compare
from iree_regress.execution import buffers
from iree_regress.execution.calls import Call, driver_calls, driver_inputs
from iree_regress.execution.driver import driver_text
from iree_regress.execution.entry_points import EntryPoint, Port
from iree_regress.failures.failure import Stage
from iree_regress.mlir.dtypes import BY_ELEMENT, BY_NAME
from iree_regress.reference.tolerance import DefaultTolerance
from iree_regress.reference.values import Array, Values
from iree_regress.reproducer.program import Unportable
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
    earlier: tuple[Call, ...] = ()
    """Those that are made before it, for the state that they leave."""

    @classmethod
    def of(
        cls, entries: Sequence[EntryPoint], values: Values, number: int, subjects: Collection[str]
    ) -> "CheckedCall":
        """Of that call, it compares the values that `subjects` name, as a Failure does."""
        prefix = values.labelled()[number][0]
        compared = tuple(
            _with_earlier_rounding(value)
            for value in values_to_compare(entries, values)
            if value.call == number and prefix + value.part in subjects
        )
        read_back = tuple(value.number for value in compared if value.stage is Stage.ARGUMENT)
        *earlier, last = (
            Call(entry, call.arguments, (), call.shared)
            for entry, call in zip(entries[: number + 1], values.calls, strict=False)
        )
        if earlier and any(entry.takes_fences for entry in entries[: number + 1]):
            raise Unportable("iree-run-module alone cannot wait for fences between several calls")
        return cls(replace(last, read_back=read_back), compared, tuple(earlier))

    @property
    def outputs(self) -> dict[tuple[Stage, int], Port]:
        """What the function that is called returns, in order."""
        entry = self.call.entry
        results = {(Stage.RESULT, n): port for n, port in enumerate(entry.results)}
        return results | {(Stage.ARGUMENT, n): entry.arguments[n] for n in self.call.read_back}

    @property
    def inputs(self) -> dict[int, Array]:
        """By the buffer's number. The caller holds the scalars."""
        return driver_inputs([*self.earlier, self.call])

    @property
    def caller(self) -> str:
        """A module to call in place of the program, for what iree-run-module cannot pass or show.

        Empty where none is needed.
        """
        call = self.call
        ports = (*call.entry.arguments, *call.entry.results)
        if not (call.read_back or self.earlier) and all(port.is_buffer for port in ports):
            return ""
        arguments = "".join(f", then argument {n}" for n in call.read_back)
        comment = _CALLER_COMMENT.format(arguments=arguments)
        if all(port.is_buffer for port in ports):
            comment = comment.replace(" with its scalars", "").partition("\n")[0] + "\n"
        if self.earlier:
            comment += f"// Those are of the last of its {len(self.earlier) + 1} calls.\n"
        calls = driver_calls([*self.earlier, call])
        return comment + driver_text(calls, module="caller", twice=False)


def _with_earlier_rounding(value: Compared) -> Compared:
    """A script sees only the last state of a buffer, which holds what earlier calls wrote."""
    tolerance, earlier = value.tolerance, value.earlier
    while earlier:
        tolerance, earlier = max(tolerance, earlier.tolerance), earlier.earlier
    return replace(value, tolerance=tolerance)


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
            stem = value.part.replace(" ", "-")
            expected = buffers.input_flag(value.expected, folder / f"expected-{stem}")
            expected = expected.rpartition("@")[2]
            actual = f"{out}/{stem}{Path(expected).suffix}"
            flags.append(f"--output=@{actual}")
            size = value.expected.real.itemsize
            words = [
                value.part,
                actual,
                expected,
                str(size),
                *awk_settings(value, value.expected.dtype),
            ]
            lines.append(command_line(["compare", *words]))
        else:
            flags.append("--output=-")
            printed += 1
            bits = buffers.scalar_bits(value.expected, port)
            words = [value.part, str(printed), str(bits), *awk_settings(value, _as_passed(port))]
            lines.append(f"{command_line(['compare_scalar', *words])}  # {value.expected}")
    return flags, lines


def _as_passed(port: Port) -> "np.dtype[np.generic]":
    if port.kind in "fF":
        return np.dtype("float32" if port.kind == "f" else "float64")
    return BY_ELEMENT.get(buffers.declared_element(port), BY_NAME["int64"]).numpy


def awk_settings(value: Compared, dtype: "np.dtype[np.generic]") -> list[str]:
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
