"""The shapes and elements of builtin and torch tensor types."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from iree_regress.mlir.dtypes import dtype_named

_BUILTIN = re.compile(r"tensor<((?:[\d?]+x)*)([a-z]\w*(?:<\w+>)?)[,>]")
_TORCH = re.compile(r"!torch\.vtensor<\[([\d?,]*)\],([a-z]\w*(?:<\w+>)?)>")
_SHAPE = re.compile(r"(?:(?<=tensor<)|(?<=memref<))(?:(?:[\d?]+x)+|\[[\d?,]*\])")
_SIZE = re.compile(r"\d+")

_DTYPES = {
    "i1": "bool",
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "f64": "float64",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E5M2": "float8_e5m2",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
    **{f"{sign}i{bits}": f"int{bits}" for sign in ("", "s") for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}


@dataclass(frozen=True)
class TensorType:
    shape: tuple[int | None, ...]
    """None for a dynamic size."""
    element: str

    @classmethod
    def of(cls, type: str) -> Self | None:
        if not (match := _BUILTIN.match(type) or _TORCH.match(type)):
            return None
        sizes = re.findall(r"[\d?]+", match[1])
        return cls(tuple(None if size == "?" else int(size) for size in sizes), match[2])

    @property
    def corner(self) -> tuple[Any, ...]:
        """The index that crops a larger array to this shape."""
        return (*map(slice, self.shape), ...)

    def fits(self, shape: tuple[int, ...]) -> bool:
        pairs = zip(self.shape, shape, strict=False)
        return len(shape) == len(self.shape) and all(own in (None, size) for own, size in pairs)


def dtype_of(element: str) -> np.dtype[Any] | None:
    """None for a type that cannot enter or leave a module."""
    return dtype_named(_DTYPES[element]) if element in _DTYPES else None


def is_scalar(type: str) -> bool:
    return bool(re.fullmatch(r"index|i\d+|b?f\d+", type))


def sizes_in(text: str) -> list[int]:
    """The static sizes of every shape in a type."""
    return [int(size) for shape in _SHAPE.findall(text) for size in _SIZE.findall(shape)]


def resized(text: str, sizes: Mapping[int, int]) -> str:
    return _SHAPE.sub(lambda shape: renumbered(shape[0], sizes), text)


def renumbered(text: str, sizes: Mapping[int, int]) -> str:
    return _SIZE.sub(lambda size: str(sizes.get(int(size[0]), size[0])), text)
