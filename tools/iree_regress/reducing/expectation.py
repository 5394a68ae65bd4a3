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


@dataclass(frozen=True)
class Expectation:
    values: CallValues
    origin: str
    """Who computed them."""
    torch_code: str = ""
    """The generated `reference`; without one, the outputs are stored with the inputs."""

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


def _load(name: str, array: Array) -> str:
    view = "" if is_numpy_native(array.dtype) else f".view(torch.{array.dtype.name})"
    return f'saved("{name}"){view}'


def _return(kind: str, arrays: tuple[Array, ...]) -> str:
    loads = [_load(f"{kind}.{n}", array) for n, array in enumerate(arrays)]
    if len(loads) < 2:
        return f"    return ({''.join(f'{load},' for load in loads)})"
    return "    return (\n" + "".join(f"        {load},\n" for load in loads) + "    )"
