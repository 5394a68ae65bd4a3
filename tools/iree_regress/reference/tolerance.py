"""How far IREE's value may be from the reference's."""

from typing import Any, NamedTuple

import numpy as np

from iree_regress.reference.values import Array, CallValues, Tolerance

EXACT = (0.0, 0.0)
# For values of size 1 or more. The rest are exact: integers, and f8, where one step is 12% or more.
DEFAULT_TOLERANCES = {
    "float64": (1e-9, 1e-9),
    "complex128": (1e-9, 1e-9),
    "float32": (1e-4, 1e-4),
    "complex64": (1e-4, 1e-4),
    "float16": (1e-2, 1e-2),
    "bfloat16": (2e-2, 2e-2),
}
# Two steps of f16. The other types' subnormals may be flushed to zero, so their smallest normal.
_SMALLEST_ATOL = {"float16": 1.2e-7, "float64": 2.3e-308, "complex128": 2.3e-308}
_SMALLEST_NORMAL_F32 = 1.2e-38
# IREE's rounding adds to torch's, and another order of summation may make it larger.
_NOISE_MARGIN = 10


class DefaultTolerance(NamedTuple):
    """Unlike a TOLERANCE, it lets a subnormal f16 come back as zero, as IREE's CPU code does."""

    rtol: float
    atol: float


def tolerance_of(values: CallValues, subject: str) -> Tolerance:
    """For one of `values.computed`."""
    expected = values.computed[subject]
    given = values.tolerances.get(subject, values.tolerance)
    has_floats = any(not _is_integral(array.dtype) for array in values.computed.values())
    # An atol that was meant for the floats must not let index 101 pass for index 100.
    if _is_integral(expected.dtype) and has_floats and subject not in values.tolerances:
        return EXACT
    return tolerance_for(expected, given) if given else default_tolerance_of(values, subject)


def default_tolerance_of(values: CallValues, subject: str) -> Tolerance:
    expected = values.changed_elements(subject)
    if (noise := values.noise.get(subject)) is None:
        # Not measured: take it to be about one step of the arithmetic at the size of the inputs.
        step = 2e-16 if expected.dtype.name in ("float64", "complex128") else 1e-7
        floats = [array for array in values.arguments if not _is_integral(array.dtype)]
        noise = step * max(map(typical_size, floats), default=0.0)
    return tolerance_for(expected, None, noise)


def tolerance_for(expected: Array, given: Tolerance | None, noise: float = 0.0) -> Tolerance:
    """For an array on its own. `noise` is the reference's own rounding error in it."""
    kind, name = expected.dtype.kind, expected.dtype.name
    if given:
        return EXACT if kind == "b" else (0.0, given[1]) if kind in "iu" else given
    if name not in DEFAULT_TOLERANCES:
        return EXACT
    rtol, largest = DEFAULT_TOLERANCES[name]
    size, floor = typical_size(expected), _NOISE_MARGIN * noise
    if _magnitudes(expected).max(initial=0.0) <= floor:  # Zeros, or only their rounding.
        return rtol, largest
    # One digit, so that its text is the same on each machine.
    atol = float(f"{max(largest * size, floor):.1g}")
    atol = max(atol, _SMALLEST_ATOL.get(name, _SMALLEST_NORMAL_F32))
    return DefaultTolerance(rtol, min(largest, atol))


def typical_size(array: Array) -> float:
    """The mean magnitude of the finite, non-zero elements, which a few outliers do not raise."""
    if not (magnitudes := _magnitudes(array)).size:
        return 0.0
    with np.errstate(over="ignore"):
        return float(np.minimum(magnitudes, np.quantile(magnitudes, 0.9, method="lower")).mean())


def _magnitudes(array: Array) -> Array:
    flat = array.reshape(-1)
    with np.errstate(all="ignore"):
        magnitudes: Array = abs(flat if flat.itemsize >= 4 else flat.astype(np.float32))
    return magnitudes[np.isfinite(magnitudes) & (magnitudes > 0)]


def _is_integral(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "biu"
