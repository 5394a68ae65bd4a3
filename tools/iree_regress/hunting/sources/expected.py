"""The right values of a case, with a tolerance that no honest rounding exceeds."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
import torch

from iree_regress.hunting.prepared import Discard, Reason
from iree_regress.hunting.sources.case import Case
from iree_regress.hunting.sources.unspecified import Unspecified
from iree_regress.reference.compare import mismatch
from iree_regress.reference.tolerance import EXACT, typical_size
from iree_regress.reference.values import CallValues, Tolerance
from iree_regress.reference.widening import Widening, dtype_name, needed_atol
from iree_regress.reference.worker import to_array
from iree_regress.system.faults import Fault

# By the coarsest type in the program. Far wider than a repro's: a hunt looks for wrong answers,
# and nobody has promised how many bits of an approximation are right.
_RTOL = {"bfloat16": 0.1, "float16": 0.03, "float32": 2e-3}
# What cancellation leaves of the inputs' size.
_RESIDUE = {"bfloat16": 0.02, "float16": 4e-3, "float32": 1e-5}
_MARGIN = 10
_WIDER = {
    **dict.fromkeys((torch.float16, torch.bfloat16, torch.float32), torch.float64),
    **dict.fromkeys((torch.uint8, torch.int8, torch.int16, torch.int32), torch.int64),
    torch.complex64: torch.complex128,
}


def expected_of(case: Case) -> CallValues:
    """Raises Discard unless these are the only right values."""
    watching, types = Unspecified(), Widening({})
    values = values_of(case.function, case.copies(), watching)
    if watching.has_ties and any(each.dtype == np.int64 for each in values.results):
        raise Discard(Reason.TIES)
    if watching.allocates:
        refilled = values_of(case.function, case.copies(), Unspecified(filling=1))
        if departs(refilled, values):
            raise Discard(Reason.UNINITIALISED)
    with types:
        case.function(*case.copies())
    used = types.seen | {*map(dtype_name, case.arguments)}
    if used & {"float64", "complex128"}:
        raise Discard(Reason.WIDE_TYPE)
    coarsest = next((name for name in _RTOL if name in used), "float32")
    return replace(values, tolerances=_tolerances(case, values, coarsest))


def values_of(
    function: Callable[..., Any],
    tensors: Sequence[Any],
    mode: AbstractContextManager[Any] | None = None,
) -> CallValues:
    try:
        before = tuple(to_array(tensor, "an input") for tensor in tensors)
        with mode or nullcontext():
            returned = function(*tensors)
        if not returned or not all(map(_is_plain, returned)):
            raise Discard(Reason.NO_TENSORS)
        results = tuple(to_array(each, "a result") for each in returned)
    except Fault:  # A dtype that no module takes.
        raise Discard(Reason.NO_TENSORS) from None
    after = enumerate(to_array(tensor, "an input") for tensor in tensors)
    return CallValues(
        before, results, {n: a for n, a in after if a.tobytes() != before[n].tobytes()}
    )


def departs(actual: CallValues, expected: CallValues) -> bool:
    return actual.computed.keys() != expected.computed.keys() or any(
        mismatch(actual.computed[subject], array, expected.tolerances.get(subject, EXACT))
        for subject, array in expected.computed.items()
    )


def _is_plain(value: Any) -> bool:
    return bool(torch.is_tensor(value) and value.layout is torch.strided and value.numel())


def _tolerances(case: Case, values: CallValues, coarsest: str) -> dict[str, Tolerance]:
    narrow = _by_subject(case.function, case.copies())
    wide = _widened(case, coarsest) or narrow
    rtol, tolerances = _RTOL[coarsest], {}
    inputs = (typical_size(a) for a in values.arguments if a.dtype.kind not in "biu")
    residue = _RESIDUE[coarsest] * max(inputs, default=1.0)
    for subject, array in values.computed.items():
        exact = to_array(wide[subject].to(narrow[subject].dtype), subject)
        if array.dtype.kind in "biu":
            if mismatch(exact, array, EXACT):
                is_of_integers = all(each.dtype.kind in "biu" for each in values.arguments)
                raise Discard(Reason.OVERFLOW if is_of_integers else Reason.ILL_CONDITIONED)
            continue
        atol = max(rtol * (typical_size(array) or 1.0), residue)
        if mismatch(exact, array, (rtol, atol)):
            raise Discard(Reason.ILL_CONDITIONED)
        atol = max(atol, needed_atol(narrow[subject], wide[subject], rtol, _MARGIN))
        tolerances[subject] = rtol, float(f"{atol:.2g}")
    return tolerances


def _widened(case: Case, coarsest: str) -> dict[str, Any]:
    """Nothing where torch has no such op for the wider type."""
    mode = Widening(_WIDER)
    tensors = list(map(mode.widen, case.copies()))
    if coarsest != "float32":
        # torch rounds a half only after a whole op, where a compiler may round inside it too.
        step = torch.finfo(getattr(torch, coarsest)).eps
        for tensor in filter(torch.is_floating_point, tensors):
            tensor *= 1 + step * (2 * torch.rand(tensor.shape) - 1)
    try:
        with mode:
            return _by_subject(case.function, tensors)
    except (RuntimeError, TypeError, IndexError):
        return {}


def _by_subject(function: Callable[..., Any], tensors: Sequence[Any]) -> dict[str, Any]:
    results = {f"result {n}": each for n, each in enumerate(function(*tensors))}
    return results | {f"argument {n}": each for n, each in enumerate(tensors)}
