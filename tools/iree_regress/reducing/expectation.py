"""What a candidate should compute, and the reference file that says so."""

import json
from dataclasses import dataclass
from pathlib import Path

from iree_regress.mlir.dtypes import is_numpy_native
from iree_regress.reference.values import Array, CallValues, Values

_LOADER = """\
def saved(name):
    with np.load(Path(__file__).with_name({file})) as file:
        return torch.from_numpy(file[name])
"""
_REPLAY = """\
# The expected values are not computed here: they are what the original reference gave for these
# calls, in this order.
from pathlib import Path

import numpy as np
import torch

{settings}
{loader}

# For each call, its results and the arguments that it updates.
ANSWERS = [
{answers}]


def calls():
{making}    return [
{listing}    ]


def reference(*arguments):
    results, updated = ANSWERS.pop(0)
    for position, tensor in updated.items():
        arguments[position].copy_(tensor)
    return results
"""


@dataclass(frozen=True)
class Expectation:
    values: CallValues
    origin: str
    """Who computed them."""
    torch_code: str = ""
    """The generated `reference`; without one, the outputs are stored with the inputs."""

    @property
    def of_all_calls(self) -> Values:
        return Values((self.values,))

    def files(self, reference: Path) -> dict[Path, bytes]:
        """The content of the reference, and of the file of values that it loads."""
        data, values = reference.with_suffix(".npz"), self.values
        stored = CallValues(values.arguments, (), {}) if self.torch_code else values
        return {reference: self._source(data.name).encode(), data: Values((stored,)).to_bytes()}

    def _source(self, data: str) -> str:
        values = self.values
        generated = "The reference is generated from the reduced program."
        stored = f"The expected values are not computed here: they are what {self.origin} gave."
        head = (
            "# The inputs are values from inside the whole program, "
            f"as {self.origin} computed them.\n"
            f"# {generated if self.torch_code else stored}\n"
            "from pathlib import Path\n\nimport numpy as np\n"
        )
        imports, _, reference = (self.torch_code or self._replay()).partition("\n\n\n")
        settings = [f"TOLERANCE = {values.tolerance}"] if values.tolerance else []
        settings += [] if values.check_arguments else ["CHECK_ARGUMENTS = False"]
        parts = [
            "\n\n".join(filter(None, [head + imports, "\n".join(settings)])),
            _LOADER.format(file=json.dumps(data, ensure_ascii=False)),
            f"def inputs():\n{_return('argument', values.arguments)}",
            reference,
        ]
        return "\n\n\n".join(part.rstrip() for part in parts) + "\n"

    def _replay(self) -> str:
        updates = "".join(
            f"    arguments[{n}].copy_({_load(f'updated.{n}', array)})\n"
            for n, array in self.values.updated.items()
        )
        returning = _return("result", self.values.results)
        return f"import torch\n\n\ndef reference(*arguments):\n{updates}{returning}"


@dataclass(frozen=True)
class RecordedCalls:
    """Calls whose values are those of the whole program, so no edit may change what it computes."""

    of_all_calls: Values

    def files(self, reference: Path) -> dict[Path, bytes]:
        data = reference.with_suffix(".npz")
        return {reference: self._source(data.name).encode(), data: self.of_all_calls.to_bytes()}

    def _source(self, data: str) -> str:
        values = self.of_all_calls
        first, making, listing, answers = values.calls[0], "", "", ""
        for n, array in values.buffers.items():
            making += f"    buffer{n} = {_load(f'argument.{n}', array)}\n"
        for number, call in enumerate(values.calls):
            arguments = ", ".join(f"buffer{n}" for n in call.buffers)
            listing += f"        ({json.dumps(call.entry)}, [{arguments}]),\n"
            stem = f"call.{number}."
            results = (_load(f"{stem}result.{n}", a) for n, a in enumerate(call.results))
            updates = (f"{n}: {_load(f'{stem}updated.{n}', a)}" for n, a in call.updated.items())
            answers += f"    ([{', '.join(results)}], {{{', '.join(updates)}}}),\n"
        tolerances = {
            prefix + subject: pair
            for prefix, call in values.labelled()
            for subject, pair in call.tolerances.items()
        }
        settings = f"TOLERANCE = {given}\n" if (given := first.tolerance or tolerances) else ""
        settings += "" if first.check_arguments else "CHECK_ARGUMENTS = False\n"
        loader = _LOADER.format(file=json.dumps(data, ensure_ascii=False))
        return _REPLAY.format(
            settings=settings, loader=loader, making=making, listing=listing, answers=answers
        )


def _load(name: str, array: Array) -> str:
    view = "" if is_numpy_native(array.dtype) else f".view(torch.{array.dtype.name})"
    return f'saved("{name}"){view}'


def _return(kind: str, arrays: tuple[Array, ...]) -> str:
    loads = [_load(f"{kind}.{n}", array) for n, array in enumerate(arrays)]
    if len(loads) < 2:
        return f"    return ({''.join(f'{load},' for load in loads)})"
    return "    return (\n" + "".join(f"        {load},\n" for load in loads) + "    )"
