"""Element types, by their names in MLIR, in numpy and torch, and in IREE's runtime."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class Dtype:
    name: str
    """The one that numpy, ml_dtypes and torch share."""
    element: str
    """In MLIR, with the sign that the torch dialect gives it."""
    scalar_type: int
    """Its number in torch's ScalarType, by which the torch dialect names it."""
    label: str = ""
    """What iree-run-module calls it; empty if it cannot enter or leave a module."""

    @property
    def is_integer(self) -> bool:
        return "int" in self.name

    @property
    def numpy(self) -> "np.dtype[Any]":
        return dtype_named(self.name)


DTYPES = (
    Dtype("uint8", "ui8", 0, "ui8"),
    Dtype("int8", "si8", 1, "i8"),
    Dtype("int16", "si16", 2, "i16"),
    Dtype("int32", "si32", 3, "i32"),
    Dtype("int64", "si64", 4, "i64"),
    Dtype("float16", "f16", 5, "f16"),
    Dtype("float32", "f32", 6, "f32"),
    Dtype("float64", "f64", 7, "f64"),
    Dtype("complex32", "complex<f16>", 8),
    Dtype("complex64", "complex<f32>", 9, "cf64"),
    Dtype("complex128", "complex<f64>", 10, "cf128"),
    Dtype("bool", "i1", 11, "i1"),
    Dtype("qint8", "!torch.qint8", 12),
    Dtype("quint8", "!torch.quint8", 13),
    Dtype("qint32", "!torch.qint32", 14),
    Dtype("bfloat16", "bf16", 15, "bf16"),
    Dtype("float8_e5m2", "f8E5M2", 23, "f8E5M2"),
    Dtype("float8_e4m3fn", "f8E4M3FN", 24, "f8E4M3FN"),
    Dtype("float8_e5m2fnuz", "f8E5M2FNUZ", 25, "f8E5M2FNUZ"),
    Dtype("float8_e4m3fnuz", "f8E4M3FNUZ", 26, "f8E4M3FNUZ"),
    Dtype("uint16", "ui16", 27, "ui16"),
    Dtype("uint32", "ui32", 28, "ui32"),
    Dtype("uint64", "ui64", 29, "ui64"),
    Dtype("float8_e8m0fnu", "f8E8M0FNU", 44, "f8E8M0FNU"),
)
BY_NAME = {dtype.name: dtype for dtype in DTYPES}
BY_SCALAR_TYPE = {dtype.scalar_type: dtype for dtype in DTYPES}
# A signless integer is read as a signed one.
BY_ELEMENT = {dtype.element: dtype for dtype in DTYPES} | {
    f"i{bits}": BY_NAME[f"int{bits}"] for bits in (8, 16, 32, 64)
}
BY_LABEL = BY_ELEMENT | {dtype.label: dtype for dtype in DTYPES if dtype.label}


def is_signless(element: str) -> bool:
    return element in BY_ELEMENT and element != BY_ELEMENT[element].element


def dtype_named(name: str) -> "np.dtype[Any]":
    import numpy as np

    if name not in np.sctypeDict:
        import ml_dtypes  # noqa: F401  # It adds its names to numpy's; 0.7.0 is slow to import.
    return np.dtype(name)


def is_numpy_native(dtype: "np.dtype[Any]") -> bool:
    return dtype.type.__module__ == "numpy"
