"""A reference for a call that has no stated answer, from a release on which the call works."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from iree_regress.adding.calls import FittedCall
from iree_regress.adding.report.calls import StatedValue
from iree_regress.evaluation.comparing import entry_of, module_of
from iree_regress.evaluation.observing import build_module, workspace_for
from iree_regress.evaluation.plan import Plan
from iree_regress.execution.calls import Call, Outputs, execute
from iree_regress.execution.executor import Executor
from iree_regress.mlir.dtypes import BY_ELEMENT, BY_NAME
from iree_regress.reference.values import Array

# They are written into the reference as text.
_MOST_ELEMENTS = 4096


def with_results_of(plan: Plan, call: FittedCall) -> FittedCall | None:
    """None unless two runs give the same few real numbers."""
    executor = plan.executor()
    with workspace_for(plan) as work:
        if not isinstance(executor, Executor) or build_module(work):
            return None
        request = Call(entry_of(work), tuple(map(_array, call.inputs)))
        first, second = (_results(execute(executor, work, module_of(work), request)) for _ in "12")
    return replace(call, expected=first) if first and first == second else None


def _array(value: StatedValue) -> Array:
    dtype = BY_ELEMENT[value.element]
    exact = [int(n.partition(".")[0]) if dtype.is_integer else float(n) for n in value.numbers]
    return np.resize(np.array(exact).astype(dtype.numpy), value.shape or ())


def _results(outputs: object) -> tuple[StatedValue, ...]:
    arrays: Sequence[Array | None] = ()
    if isinstance(outputs, Outputs):
        arrays = [output.array for output in outputs.results]
    values = []
    for array in arrays:
        if array is None or array.dtype.kind == "c" or not 0 < array.size <= _MOST_ELEMENTS:
            return ()
        is_exact = array.dtype.kind in "biu"
        numbers = (str(int(x)) if is_exact else f"{float(x):.8e}" for x in array.reshape(-1))
        values.append(StatedValue(tuple(numbers), array.shape, BY_NAME[array.dtype.name].element))
    return tuple(values)
