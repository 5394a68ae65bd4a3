"""Tensors into and out of iree-run-module."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from iree_regress.reference.values import Array, dtype_named, is_numpy_native

# What IREE prints for each dtype. It labels unsigned results as signed or signless, and older
# releases call every f8 just that.
_LABELS = {
    "bool": ("i1",),
    "float16": ("f16",),
    "bfloat16": ("bf16",),
    "float32": ("f32",),
    "float64": ("f64",),
    "complex64": ("cf64",),
    "complex128": ("cf128",),
    "float8_e4m3fn": ("f8E4M3FN", "f8"),
    "float8_e4m3fnuz": ("f8E4M3FNUZ", "f8"),
    "float8_e5m2": ("f8E5M2", "f8"),
    "float8_e5m2fnuz": ("f8E5M2FNUZ", "f8"),
    "float8_e8m0fnu": ("f8E8M0FNU", "f8"),
    **{f"int{bits}": (f"i{bits}", f"si{bits}") for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (f"ui{bits}", f"i{bits}", f"si{bits}") for bits in (8, 16, 32, 64)},
}
_PRINTED = re.compile(r"^(?:result\[\d+\]: )?((?:\d+x)*)([a-z*][\w*]*)=(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Printed:
    shape: tuple[int, ...]
    label: str
    text: str


def printed_values(stdout: str) -> list[Printed]:
    return [
        Printed(tuple(map(int, dims.split("x")[:-1])), label, text)
        for dims, label, text in _PRINTED.findall(stdout)
    ]


def input_flag(array: Array, stem: Path) -> str:
    path = file_for(array, stem)
    if is_numpy_native(array.dtype):
        np.save(path, array)
        return f"--input=@{path.name}"
    path.write_bytes(array.tobytes())
    shape = "".join(f"{size}x" for size in array.shape)
    return f"--input={shape}{_LABELS[array.dtype.name][0]}=@{path.name}"


def file_for(array: Array, stem: Path) -> Path:
    """bf16 and f8 can only leave as raw bytes, and complex values only as .npy."""
    return stem.with_suffix(".npy" if is_numpy_native(array.dtype) else ".bin")


def type_mismatch(printed: Printed, expected: Array) -> str:
    if printed.shape != expected.shape:
        return f"shape {list(printed.shape)}, expected {list(expected.shape)}"
    labels = _LABELS[expected.dtype.name]
    return "" if printed.label in labels else f"dtype {printed.label}, expected {labels[0]}"


def read_buffer(path: Path, like: Array) -> Array:
    """Only once `type_mismatch` has found none."""
    raw: Array = np.load(path) if path.suffix == ".npy" else np.fromfile(path, np.uint8)
    if like.dtype.kind == "b":  # Only the lowest bit of an i1's byte is defined.
        return (raw.view(np.uint8) & 1).astype(bool).reshape(like.shape)
    return raw.reshape(-1).view(like.dtype).reshape(like.shape)


def read_scalar(printed: Printed, kind: str, like: Array) -> Array:
    """The VM widens narrow integers, so those are narrowed again."""
    bits = np.array(int(printed.text), np.int32 if kind in "if" else np.int64)
    if kind in "fF":
        return bits.view(dtype_named("float32" if kind == "f" else "float64"))
    return bits.astype(like.dtype) if like.dtype.kind in "biu" else bits
