"""MLIR's tensor types, in torch's terms."""

import re
from dataclasses import dataclass
from typing import Self

# In the order of torch's ScalarType, by whose numbers the dialect names a dtype.
DTYPES = {
    0: ("ui8", "uint8"),
    1: ("si8", "int8"),
    2: ("si16", "int16"),
    3: ("si32", "int32"),
    4: ("si64", "int64"),
    5: ("f16", "float16"),
    6: ("f32", "float32"),
    7: ("f64", "float64"),
    8: ("complex<f16>", "complex32"),
    9: ("complex<f32>", "complex64"),
    10: ("complex<f64>", "complex128"),
    11: ("i1", "bool"),
    12: ("!torch.qint8", "qint8"),
    13: ("!torch.quint8", "quint8"),
    14: ("!torch.qint32", "qint32"),
    15: ("bf16", "bfloat16"),
    23: ("f8E5M2", "float8_e5m2"),
    24: ("f8E4M3FN", "float8_e4m3fn"),
    25: ("f8E5M2FNUZ", "float8_e5m2fnuz"),
    26: ("f8E4M3FNUZ", "float8_e4m3fnuz"),
}
_BY_ELEMENT = dict(DTYPES.values()) | {f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)}
_TENSOR = re.compile(r"!torch\.v?tensor<\[([\d?,]*)\],(.+)>|tensor<((?:[\d?]+x)*)(.+)>")


@dataclass(frozen=True)
class TensorType:
    shape: tuple[int | None, ...]
    """None for a dynamic size."""
    dtype: str

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """None for any other type, and for a tensor of unknown rank or dtype."""
        match = _TENSOR.fullmatch(text)
        if not match or not (dtype := _BY_ELEMENT.get(match[2] or match[4])):
            return None
        sizes = re.findall(r"\d+|\?", match[1] or match[3] or "")
        return cls(tuple(None if size == "?" else int(size) for size in sizes), dtype)

    @property
    def is_integer(self) -> bool:
        return "int" in self.dtype

    def admits(self, shape: tuple[int, ...], dtype: str) -> bool:
        sizes_fit = all(own in (None, size) for own, size in zip(self.shape, shape, strict=False))
        return dtype == self.dtype and len(shape) == len(self.shape) and sizes_fit
