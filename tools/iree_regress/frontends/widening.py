"""The child process that runs a reference twice: as it is, and with every float widened."""

import runpy
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

from iree_regress.frontends.children import answer
from iree_regress.reference.tolerance import DEFAULT_TOLERANCES
from iree_regress.reference.worker import as_tuple

# IREE's error adds to torch's, and another order of summation may make it somewhat larger.
MARGIN = 3
_CASTS = {"half": torch.float16, "bfloat16": torch.bfloat16, "float": torch.float32}


class _Watching(TorchFunctionMode):  # type: ignore[misc]
    """Notes each float type that an op gives, and widens those in `wider`."""

    def __init__(self, wider: dict[Any, Any]) -> None:
        super().__init__()
        self.wider = wider
        self.seen: set[str] = set()

    def widen(self, value: Any) -> Any:
        if isinstance(value, torch.dtype):
            return self.wider.get(value, value)
        if torch.is_tensor(value) and value.dtype in self.wider:
            return value.to(self.wider[value.dtype])
        return value

    def __torch_function__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if self.wider:
            args, kwargs = tree_map(self.widen, (args, kwargs))
            if _CASTS.get(getattr(op, "__name__", "")) in self.wider:
                return args[0].to(next(iter(self.wider.values())))
        result = op(*args, **(kwargs or {}))
        self.seen.update(_name(leaf) for leaf in tree_leaves(result) if torch.is_tensor(leaf))
        return result


def tolerance(path: Path) -> tuple[float, float] | None:
    torch.manual_seed(0)
    defined = runpy.run_path(str(path), run_name="reference")
    for name in ("inputs", "reference"):
        if not callable(defined.get(name)):
            raise TypeError(f"it defines no function {name}()")
    inputs = as_tuple(defined["inputs"]())
    plain = _Watching({})
    narrow = _outputs(defined["reference"], inputs, plain)
    used = plain.seen | set(map(_name, inputs))
    coarsest = next((name for name in ("bfloat16", "float16", "float32") if name in used), None)
    floats = [n for n, output in narrow.items() if output.is_floating_point()]
    if not coarsest or not floats:
        return None
    rtol, atol = DEFAULT_TOLERANCES[coarsest]
    halves = dict.fromkeys((torch.float16, torch.bfloat16), torch.float32)
    wider = {torch.float32: torch.float64} if coarsest == "float32" else halves
    with suppress(RuntimeError, KeyError, TypeError):  # A bit cast, or no op for the wider type.
        wide = _outputs(defined["reference"], inputs, _Watching(wider))
        atol = max(atol, *(_needed(narrow[n], wide[n], rtol) for n in floats))
    if len(floats) < len(narrow):
        atol = min(atol, 0.99)  # It holds for integers too, which have to stay exact.
    defaults = {DEFAULT_TOLERANCES.get(_name(narrow[n])) for n in floats}
    return None if defaults == {(rtol, atol)} else (rtol, float(f"{atol:.2g}"))


def _name(tensor: Any) -> str:
    return str(tensor.dtype).removeprefix("torch.")


def _outputs(reference: Any, inputs: tuple[Any, ...], mode: _Watching) -> dict[str, Any]:
    """The results, and the arguments that were written to."""
    arguments = [mode.widen(tensor.detach()).clone() for tensor in inputs]
    with torch.no_grad(), mode:
        results = as_tuple(reference(*arguments))
    outputs = {f"result {n}": result for n, result in enumerate(results)}
    pairs = enumerate(zip(arguments, inputs, strict=True))
    written = ((n, new) for n, (new, old) in pairs if not torch.equal(new, old.to(new.dtype)))
    return outputs | {f"argument {n}": tensor for n, tensor in written}


def _needed(narrow: Any, wide: Any, rtol: float) -> float:
    excess = MARGIN * (narrow.double() - wide.double()).abs() - rtol * wide.double().abs()
    finite = excess[excess.isfinite()]
    return float(finite.max()) if finite.numel() else 0.0


if __name__ == "__main__":
    answer(tolerance)
