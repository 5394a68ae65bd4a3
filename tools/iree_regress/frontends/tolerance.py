"""A reference's tolerance, from how far torch itself is from the same sums in a wider type."""

import json
from contextlib import suppress
from pathlib import Path

from iree_regress.reference.tolerance import DEFAULT_TOLERANCES, typical_size
from iree_regress.reference.torch_child import load_reference, output_of_wrapper
from iree_regress.reference.values import Tolerance

# IREE's error adds to torch's, and another order of summation may make it somewhat larger.
MARGIN = 3


def derive_tolerance(reference: Path) -> Tolerance | None:
    """None where the defaults leave room for torch's own error."""
    with output_of_wrapper(f"{__name__}:save_tolerance", reference) as output:
        found = json.loads(output.read_bytes())
    return (found[0], found[1]) if found else None


def save_tolerance(reference: Path, output: Path) -> None:
    output.write_text(json.dumps(tolerance(reference)))


def tolerance(path: Path) -> Tolerance | None:
    """As `derive_tolerance`, in this process: it runs the reference as it is, and widened."""
    import torch

    from iree_regress.reference.declared_calls import DeclaredCalls, declared_calls
    from iree_regress.reference.widening import Widening, dtype_name, needed_atol, outputs_under

    def afresh() -> DeclaredCalls:
        torch.manual_seed(0)
        return declared_calls(load_reference(path))

    declared, plain = afresh(), Widening({})
    narrow = outputs_under(plain, declared)
    used = plain.seen | set(map(dtype_name, declared.tensors))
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
        wide = outputs_under(Widening(wider), afresh() if declared.calls[0].entry else declared)
        atol = max(atol, *(needed_atol(narrow[n], wide[n], rtol, MARGIN) for n in floats))
    defaults = {DEFAULT_TOLERANCES.get(dtype_name(narrow[n])) for n in floats}
    return (
        None if defaults == {(rtol, largest)} and atol == scaled else (rtol, float(f"{atol:.2g}"))
    )
