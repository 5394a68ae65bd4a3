"""Values into and out of iree-run-module."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from iree_regress.execution.entry_points import Port
from iree_regress.mlir.dtypes import BY_ELEMENT, BY_LABEL, BY_NAME, is_numpy_native, is_signless
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.reference.values import Array

_PRINTED = re.compile(r"^(?:result\[\d+\]: )?((?:\d+x)*)([a-z*][\w*]*)=(.*)", re.MULTILINE)
_VM_SCALARS = {"i": "i32", "I": "i64", "f": "f32", "F": "f64"}
_TORCH_SCALARS = {"!torch.int": "si64", "!torch.float": "f64", "!torch.bool": "i1"}
# What releases that tell no f8 from another call them all.
_ANY_F8 = "f8"


@dataclass(frozen=True)
class Printed:
    shape: tuple[int, ...]
    label: str
    text: str

    @property
    def size(self) -> int:
        return math.prod(self.shape)


@dataclass(frozen=True)
class Output:
    """A value that a module gave."""

    element: str
    """Its type in MLIR."""
    shape: tuple[int, ...]
    array: Array | None
    """None for a type that numpy lacks."""
    label: str = ""
    """What iree-run-module calls the elements of a buffer."""

    def read_as(self, name: str) -> Array | None:
        """With that dtype; None if its own type says otherwise."""
        if self.array is None:
            return None
        own, wanted = self.array.dtype, BY_NAME[name].numpy
        if self.element == "index" and wanted.kind in "iu":
            return self.array.astype(wanted) if self.array.astype(wanted) == self.array else None
        open_to = (is_signless(self.element) and wanted.kind in "iu") or (
            self.element == _ANY_F8 and name.startswith("float8")
        )
        fits = own == wanted or (open_to and own.itemsize == wanted.itemsize)
        return self.array.view(wanted) if fits else None


def printed_values(stdout: str) -> list[Printed]:
    return [
        Printed(tuple(map(int, dims.split("x")[:-1])), label, text)
        for dims, label, text in _PRINTED.findall(stdout)
    ]


def input_flag(array: Array, stem: Path) -> str:
    label = BY_NAME[array.dtype.name].label
    path = stem.with_suffix(suffix_for(label))
    if is_numpy_native(array.dtype):
        np.save(path, array)
        return f"--input=@{path.name}"
    path.write_bytes(array.tobytes())
    return f"--input={''.join(f'{size}x' for size in array.shape)}{label}=@{path.name}"


def suffix_for(label: str) -> str:
    """bf16 and f8 can only leave as raw bytes, and complex values only as .npy."""
    if label.startswith(("bf16", "f8")):
        return ".bin"
    return ".npy" if label in BY_LABEL else ""


def declared_element(port: Port) -> str:
    """Empty where it is not known."""
    if not port.is_buffer:
        known = port.type in BY_ELEMENT or port.type == "index"
        return port.type if known else _TORCH_SCALARS.get(port.type, _VM_SCALARS[port.kind])
    tensor = TensorType.parse(port.type)
    return tensor.element if tensor else ""


def read_buffer(printed: Printed, declared: str, file: Path | None, *, as_hex: bool) -> Output:
    """With no file, from the printed elements, which the oldest releases give as their bytes."""
    element = _element(printed.label, declared)
    if not suffix_for(printed.label):
        return Output(element, printed.shape, None)
    dtype = BY_ELEMENT.get(element, BY_NAME["uint8"]).numpy
    raw: Array
    if file:
        raw = np.load(file) if file.suffix == ".npy" else np.fromfile(file, np.uint8)
    elif as_hex or dtype.itemsize == 1:
        raw = np.frombuffer(bytes.fromhex(re.sub(r"[][]", " ", printed.text)), np.uint8)
    else:
        raw = np.array(re.findall(r"[^][\s]+", printed.text), np.float32).astype(dtype)
    # A copy of a buffer's bytes is longer than its elements.
    raw = raw.reshape(-1).view(np.uint8)[: printed.size * dtype.itemsize]
    if dtype.kind == "b":  # Only the lowest bit of an i1's byte is defined.
        raw = raw & 1
    return Output(element, printed.shape, raw.view(dtype).reshape(printed.shape), printed.label)


def read_scalar(printed: Printed, port: Port) -> Output:
    """The driver returns its bits."""
    element, passed_as = declared_element(port), BY_ELEMENT[_VM_SCALARS[port.kind]].numpy
    value = np.array(int(printed.text), f"i{passed_as.itemsize}").view(passed_as)
    dtype = BY_ELEMENT.get(element, BY_NAME["int64"]).numpy
    if dtype.kind == "b":
        value = value & 1
    elif is_passed_as_bits(port):
        value = value.astype(f"u{dtype.itemsize}").view(dtype)
    return Output(element, (), np.asarray(value).astype(dtype))


def scalar_bits(value: Array, port: Port) -> int:
    """What the VM takes for it. Raises ValueError if its type cannot hold it."""
    passed_as = BY_ELEMENT[_VM_SCALARS[port.kind]].numpy
    dtype = BY_ELEMENT.get(declared_element(port), BY_NAME["int64"]).numpy
    if value.dtype.kind == "c":
        raise ValueError(value)
    with np.errstate(all="ignore"):
        narrow = value.astype(dtype)
        unsigned = (
            is_signless(declared_element(port)) and narrow.view(f"u{dtype.itemsize}") == value
        )
        if dtype.kind in "biu" and not (narrow == value or unsigned):
            raise ValueError(value)
    if is_passed_as_bits(port):
        narrow = narrow.view(f"u{dtype.itemsize}")
    return int(narrow.astype(passed_as).view(f"i{passed_as.itemsize}"))


def is_passed_as_bits(port: Port) -> bool:
    """Newer releases pass a narrow float in an integer, where older ones widen it to f32."""
    return port.kind in "iI" and declared_element(port).startswith(("f", "bf"))


def _element(label: str, declared: str) -> str:
    """The runtime knows a buffer's width, but only the program knows its sign."""
    if label == _ANY_F8:
        return declared if declared.startswith(_ANY_F8) and declared in BY_ELEMENT else label
    if not (dtype := BY_LABEL.get(label)):
        return label
    if not dtype.is_integer:
        return dtype.element
    signless = f"i{8 * dtype.numpy.itemsize}"
    return declared if declared.lstrip("su") == signless else signless
