"""One value held against the reference's: shape, then dtype, then elements."""

from typing import Any

import numpy as np

from iree_regress.failures.failure import Difference, Mismatch
from iree_regress.reference.values import Array, Values

EXACT = (0.0, 0.0)
# As (rtol, atol). The rest are exact: integers, and f8, where one step is already 12% or more.
DEFAULT_TOLERANCES = {
    "float64": (1e-9, 1e-9),
    "complex128": (1e-9, 1e-9),
    "float32": (1e-4, 1e-4),
    "complex64": (1e-4, 1e-4),
    "float16": (1e-2, 1e-2),
    "bfloat16": (2e-2, 2e-2),
}


def tolerance_for(
    dtype: np.dtype[Any], override: tuple[float, float] | None
) -> tuple[float, float]:
    if override is None:
        return DEFAULT_TOLERANCES.get(dtype.name, EXACT)
    # Index 101 is not nearly index 100, and true is not nearly false.
    return EXACT if dtype.kind == "b" else (0.0, override[1]) if dtype.kind in "iu" else override


def mismatch(actual: Array, expected: Array, tolerance: tuple[float, float]) -> Mismatch | None:
    if actual.shape != expected.shape:
        return Mismatch(Difference.SHAPE, str(list(actual.shape)), str(list(expected.shape)))
    if actual.dtype != expected.dtype:
        return Mismatch(Difference.DTYPE, actual.dtype.name, expected.dtype.name)
    excess = _excess(actual.reshape(-1), expected.reshape(-1), *tolerance)
    if not (count := np.count_nonzero(excess > 0)):
        return None
    difference, position = Difference.ELEMENTS, np.argmax(excess)
    if np.isinf(excess[position]):
        nans = np.isnan(actual.reshape(-1)) != np.isnan(expected.reshape(-1))
        difference = Difference.NAN if nans.any() else Difference.INFINITY
        position = np.argmax(nans) if nans.any() else position
    worst = tuple(map(int, np.unravel_index(position, expected.shape)))
    allowed = "must be equal" if tolerance == EXACT else "rtol {:g}, atol {:g}".format(*tolerance)
    values = str(actual[worst]), str(expected[worst])
    return Mismatch(difference, *values, int(count), expected.size, worst, allowed)


def disagreement(stored: Values, live: Values) -> str:
    """How two runs of one reference differ, beyond the rounding of another machine."""
    pairs = {
        "argument": (stored.arguments, live.arguments),
        "result": (stored.results, live.results),
        "updated argument": (tuple(stored.updated.values()), tuple(live.updated.values())),
    }
    for kind, (old, new) in pairs.items():
        if len(old) != len(new):
            return f"{len(old)} {kind}s, then {len(new)}"
        for position, (a, b) in enumerate(zip(old, new, strict=True)):
            if problem := mismatch(a, b, tolerance_for(b.dtype, live.tolerance)):
                return f"{kind} {position}: {problem}"
    if (stored.tolerance, stored.check_arguments) != (live.tolerance, live.check_arguments):
        return "TOLERANCE or CHECK_ARGUMENTS differs"
    return ""


def _excess(actual: Array, expected: Array, rtol: float, atol: float) -> Array:
    """By how much each element is out of tolerance; at most 0 where it is within."""
    excess: Array
    if expected.dtype.kind in "biu":
        # Unsigned subtraction is exact for 64 bits, where floats are not.
        high, low = np.maximum(actual, expected), np.minimum(actual, expected)
        excess = (high.astype(np.uint64) - low.astype(np.uint64)).astype(np.float64) - atol
        return excess
    if expected.dtype.kind == "c":
        finite = np.isfinite(actual) & np.isfinite(expected)
        parts = [_excess(part(actual), part(expected), rtol, atol) for part in (np.real, np.imag)]
        with np.errstate(all="ignore"):
            whole = abs(actual - expected) - (atol + rtol * abs(expected))
        return np.where(finite, whole, np.maximum(*parts))
    with np.errstate(all="ignore"):
        got, want = actual.astype(np.float64), expected.astype(np.float64)
        excess = abs(got - want) - (atol + rtol * abs(want))
    same = (got == want) | (np.isnan(got) & np.isnan(want))
    return np.where(same, 0.0, np.where(np.isfinite(got) & np.isfinite(want), excess, np.inf))
