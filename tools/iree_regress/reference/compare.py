"""One value compared with the reference's: shape, then dtype, then elements."""

import numpy as np

from iree_regress.failures.failure import Difference, Mismatch
from iree_regress.reference.tolerance import (
    EXACT,
    DefaultTolerance,
    default_tolerance_of,
    tolerance_for,
    tolerance_of,
)
from iree_regress.reference.values import Array, CallValues, Tolerance, Values


def mismatch(actual: Array, expected: Array, tolerance: Tolerance) -> Mismatch | None:
    if actual.shape != expected.shape:
        return Mismatch(Difference.SHAPE, str(list(actual.shape)), str(list(expected.shape)))
    if actual.dtype != expected.dtype:
        return Mismatch(Difference.DTYPE, actual.dtype.name, expected.dtype.name)
    excess = _excess(actual.reshape(-1), expected.reshape(-1), *tolerance)
    if isinstance(tolerance, DefaultTolerance) and expected.dtype == np.float16:
        subnormal = abs(expected) <= np.finfo(np.float16).smallest_normal * (1 + tolerance.rtol)
        if not (subnormal | ~np.isfinite(expected)).all():  # Or zeros would pass for all of it.
            excess[(subnormal & (actual == 0)).reshape(-1)] = 0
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
    orders = [[call.entry or "inputs()" for call in values.calls] for values in (stored, live)]
    if orders[0] != orders[1]:
        return "it calls {}, then {}".format(*orders)
    computed: set[int] = set()
    for (prefix, old), new in zip(stored.labelled(), live.calls, strict=True):
        if problem := _disagreement_in_call(old, new, computed):
            return prefix + problem
        computed |= {new.buffers[n] for n in new.updated}
    return ""


def _disagreement_in_call(stored: CallValues, live: CallValues, computed: set[int]) -> str:
    """`computed` are the buffers that were compared as the outputs of earlier calls."""
    if len(stored.arguments) != len(live.arguments):
        return f"{len(stored.arguments)} inputs, then {len(live.arguments)}"
    if stored.buffers != live.buffers:
        return "it shares other tensors with the calls before it"
    if list(stored.computed) != list(live.computed):
        return f"it computes {list(stored.computed)}, then {list(live.computed)}"
    for n, (old, new) in enumerate(zip(stored.arguments, live.arguments, strict=True)):
        if live.buffers[n] in computed:
            continue
        if problem := mismatch(old, new, tolerance_for(new, None)):
            return f"input {n}: {problem}"
    for subject, new in live.computed.items():
        if problem := mismatch(stored.computed[subject], new, tolerance_of(live, subject)):
            return f"{subject}: {problem}"
    settings = [(v.tolerance, v.tolerances, v.check_arguments) for v in (stored, live)]
    return "" if settings[0] == settings[1] else "TOLERANCE or CHECK_ARGUMENTS differs"


def zeros_would_pass(values: CallValues) -> str:
    """A subject for which TOLERANCE lets zeros pass, though it is more than rounding noise."""
    for subject in values.computed if values.tolerance else values.tolerances:
        expected = values.changed_elements(subject)
        # A mask of -inf says nothing of the values beside it.
        expected = expected[np.isfinite(expected)]
        zeros = np.zeros_like(expected)
        if not mismatch(zeros, expected, tolerance_of(values, subject)) and mismatch(
            zeros, expected, default_tolerance_of(values, subject)
        ):
            return subject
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
