"""The shapes and elements of builtin and torch tensor types."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from iree_regress.mlir.dtypes import BY_ELEMENT
from iree_regress.mlir.scanner import split

_TENSOR = re.compile(r"!torch\.v?tensor<\[([\d?,]*)\],(.+)>|tensor<((?:[\d?]+x)*+)([^*].*)>")
_SHAPE = re.compile(r"(?:(?<=tensor<)|(?<=memref<))(?:(?:[\d?]+x)+|\[[\d?,]*\])")
_SIZE = re.compile(r"\d+")


@dataclass(frozen=True)
class TensorType:
    shape: tuple[int | None, ...]
    """None for a dynamic size."""
    element: str

    @classmethod
    def of(cls, text: str) -> Self | None:
        """With any element type, and without its encoding. None if it is no ranked tensor."""
        if not (match := _TENSOR.fullmatch("".join(text.split()))):
            return None
        sizes = re.findall(r"\d+|\?", match[1] or match[3] or "")
        element = "".join(split(match[2] or match[4], ",")[:1])
        return cls(tuple(None if size == "?" else int(size) for size in sizes), element)

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """As `of`, but only a tensor that has a `dtype`."""
        tensor = cls.of(text)
        return tensor if tensor and tensor.element in BY_ELEMENT else None

    @property
    def dtype(self) -> str:
        return BY_ELEMENT[self.element].name

    @property
    def is_integer(self) -> bool:
        return BY_ELEMENT[self.element].is_integer

    @property
    def corner(self) -> tuple[Any, ...]:
        """The index that crops a larger array to this shape."""
        return (*map(slice, self.shape), ...)

    def fits(self, shape: tuple[int, ...]) -> bool:
        sizes_fit = all(own in (None, size) for own, size in zip(self.shape, shape, strict=False))
        return len(shape) == len(self.shape) and sizes_fit

    def admits(self, shape: tuple[int, ...], dtype: str) -> bool:
        return dtype == self.dtype and self.fits(shape)


def is_scalar(type: str) -> bool:
    return bool(re.fullmatch(r"index|i\d+|b?f\d+", type))


def sizes_in(text: str) -> list[int]:
    """The static sizes of every shape in a type that MLIR printed."""
    return [int(size) for shape in _SHAPE.findall(text) for size in _SIZE.findall(shape)]


def resized(text: str, sizes: Mapping[int, int]) -> str:
    return _SHAPE.sub(lambda shape: renumbered(shape[0], sizes), text)


def renumbered(text: str, sizes: Mapping[int, int]) -> str:
    return _SIZE.sub(lambda size: str(sizes.get(int(size[0]), size[0])), text)
