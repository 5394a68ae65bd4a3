"""Running a reference with every float widened, which shows torch's own rounding error."""

from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map
from torch.utils.weak import WeakIdKeyDictionary

from iree_regress.reference.declared_calls import DeclaredCalls, as_tuple

_CASTS = {"half": torch.float16, "bfloat16": torch.bfloat16, "float": torch.float32}


class Widening(TorchFunctionMode):  # type: ignore[misc]
    """Notes each float type that an op gives, and widens those in `wider`."""

    def __init__(self, wider: dict[Any, Any]) -> None:
        super().__init__()
        self.wider = wider
        self.seen: set[str] = set()
        # One wide copy for each tensor, or an update in place would be lost with its copy.
        self.copies = WeakIdKeyDictionary()

    def widen(self, value: Any) -> Any:
        if isinstance(value, torch.dtype):
            return self.wider.get(value, value)
        if torch.is_tensor(value) and value.dtype in self.wider:
            if value not in self.copies:
                self.copies[value] = value.to(self.wider[value.dtype])
            return self.copies[value]
        return value

    def __torch_function__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if self.wider:
            args, kwargs = tree_map(self.widen, (args, kwargs))
            if _CASTS.get(getattr(op, "__name__", "")) in self.wider:
                return args[0].to(next(iter(self.wider.values())))
        result = op(*args, **(kwargs or {}))
        self.seen.update(dtype_name(leaf) for leaf in tree_leaves(result) if torch.is_tensor(leaf))
        return result


def dtype_name(tensor: Any) -> str:
    return str(tensor.dtype).removeprefix("torch.")


def outputs_under(mode: Widening, declared: DeclaredCalls) -> dict[tuple[int, str], Any]:
    """By call and subject: the results, and the arguments that were written to."""
    outputs = {}
    for number, (call, arguments) in enumerate(
        declared.on(list(map(mode.widen, declared.tensors)))
    ):
        before = [tensor.clone() for tensor in arguments]
        with torch.no_grad(), mode:
            results = as_tuple(call.function(*arguments))
        for n, result in enumerate(results):
            outputs[number, f"result {n}"] = mode.widen(result).clone()
        for n, (old, new) in enumerate(zip(before, arguments, strict=True)):
            if not torch.equal(old, new):
                outputs[number, f"argument {n}"] = new.clone()
    return outputs


def needed_atol(narrow: Any, wide: Any, rtol: float, margin: float = 1) -> float:
    """What lets `margin` times the distance between the two pass."""
    kind = torch.complex128 if narrow.is_complex() else torch.float64
    excess = margin * (narrow.to(kind) - wide.to(kind)).abs() - rtol * wide.to(kind).abs()
    finite = excess[excess.isfinite()]
    return max(float(finite.max()), 0.0) if finite.numel() else 0.0
