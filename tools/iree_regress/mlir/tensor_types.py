"""MLIR's tensor types, in torch's terms."""

import re
from dataclasses import dataclass
from typing import Self

from iree_regress.mlir.dtypes import BY_ELEMENT

_TENSOR = re.compile(r"!torch\.v?tensor<\[([\d?,]*)\],(.+)>|tensor<((?:[\d?]+x)*)(.+)>")


@dataclass(frozen=True)
class TensorType:
    shape: tuple[int | None, ...]
    """None for a dynamic size."""
    element: str

    @property
    def dtype(self) -> str:
        return BY_ELEMENT[self.element].name

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """None for any other type, and for a tensor of unknown rank or dtype."""
        match = _TENSOR.fullmatch(text)
        if not match or (element := match[2] or match[4]) not in BY_ELEMENT:
            return None
        sizes = re.findall(r"\d+|\?", match[1] or match[3] or "")
        return cls(tuple(None if size == "?" else int(size) for size in sizes), element)

    @property
    def is_integer(self) -> bool:
        return "int" in self.dtype

    def fits(self, shape: tuple[int, ...]) -> bool:
        sizes_fit = all(own in (None, size) for own, size in zip(self.shape, shape, strict=False))
        return len(shape) == len(self.shape) and sizes_fit

    def admits(self, shape: tuple[int, ...], dtype: str) -> bool:
        return dtype == self.dtype and self.fits(shape)
