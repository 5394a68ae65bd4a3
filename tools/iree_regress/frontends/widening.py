"""The child process that runs a reference twice: as it is, and with every float widened."""

import runpy
from contextlib import suppress
from pathlib import Path

import torch

from iree_regress.frontends.children import answer
from iree_regress.reference.tolerance import DEFAULT_TOLERANCES, typical_size
from iree_regress.reference.widening import (
    Widening,
    as_tuple,
    dtype_name,
    needed_atol,
    outputs_under,
)

# IREE's error adds to torch's, and another order of summation may make it somewhat larger.
MARGIN = 3


def tolerance(path: Path) -> tuple[float, float] | None:
    torch.manual_seed(0)
    defined = runpy.run_path(str(path), run_name="reference")
    for name in ("inputs", "reference"):
        if not callable(defined.get(name)):
            raise TypeError(f"it defines no function {name}()")
    inputs = as_tuple(defined["inputs"]())
    plain = Widening({})
    narrow = outputs_under(plain, defined["reference"], inputs)
    used = plain.seen | set(map(dtype_name, inputs))
    coarsest = next((name for name in ("bfloat16", "float16", "float32") if name in used), None)
    floats = [n for n, output in narrow.items() if output.is_floating_point()]
    if not coarsest or not floats:
        return None
    rtol, largest = DEFAULT_TOLERANCES[coarsest]
    size = min(typical_size(narrow[n].double().numpy()) or 1 for n in floats)
    atol = scaled = largest * min(1, size)
    halves = dict.fromkeys((torch.float16, torch.bfloat16), torch.float32)
    wider = {torch.float32: torch.float64} if coarsest == "float32" else halves
    with suppress(RuntimeError, KeyError, TypeError):  # A bit cast, or no op for the wider type.
        wide = outputs_under(Widening(wider), defined["reference"], inputs)
        atol = max(atol, *(needed_atol(narrow[n], wide[n], rtol, MARGIN) for n in floats))
    defaults = {DEFAULT_TOLERANCES.get(dtype_name(narrow[n])) for n in floats}
    return (
        None if defaults == {(rtol, largest)} and atol == scaled else (rtol, float(f"{atol:.2g}"))
    )


if __name__ == "__main__":
    answer(tolerance)
