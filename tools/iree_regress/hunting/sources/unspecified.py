"""Watching torch's own run for an op whose result torch does not promise."""

from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from iree_regress.hunting.prepared import Discard, Reason

_UNINITIALISED = ("empty", "new_empty")
_CHOOSE_AMONG_EQUALS = {
    "sort",
    "topk",
    "kthvalue",
    "median",
    "nanmedian",
    "mode",
    "cummax",
    "cummin",
}
_SHIFTS = {"bitwise_left_shift", "bitwise_right_shift", "__lshift__", "__rshift__"}


class Unspecified(TorchDispatchMode):  # type: ignore[misc]
    """Raises Discard, or notes what matters only if the program lets it show."""

    def __init__(self, filling: int = 0) -> None:
        super().__init__()
        self.filling = filling
        """What each uninitialised tensor gets."""
        self.allocates = False
        self.has_ties = False

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = op.overloadpacket.__name__.removesuffix("_"), kwargs or {}
        parameters = op._schema.arguments
        given = {each.name: each.default_value for each in parameters}
        given |= dict(zip(given, args, strict=False)) | kwargs
        if _overflows(op.overloadpacket.__name__, given):
            raise Discard(Reason.OVERFLOW)
        if name.startswith("resize"):
            raise Discard(Reason.UNINITIALISED)
        if _writes_twice(name, op, given):
            raise Discard(Reason.DUPLICATE_INDICES)
        if given.get("sorted") is False:
            raise Discard(Reason.TIES)
        self.has_ties |= _has_ties(name, given)
        state = torch.get_rng_state() if torch.Tag.nondeterministic_seeded in op.tags else None
        result = op(*args, **kwargs)
        if state is not None and not torch.equal(state, torch.get_rng_state()):
            raise Discard(Reason.RANDOM)
        if name.startswith(_UNINITIALISED):
            self.allocates = True
            result.fill_(self.filling)
        return result


def _overflows(name: str, given: dict[str, Any]) -> bool:
    """A float that the integer it becomes cannot hold, or a shift by more than the width."""
    if name in _SHIFTS and torch.is_tensor(given["self"]):
        amounts = torch.as_tensor(given["other"])
        return bool(((amounts < 0) | (amounts >= 8 * given["self"].itemsize)).any())
    source = given.get("src" if name == "copy_" else "self")
    dtype = given["self"].dtype if name == "copy_" else given.get("dtype")
    if source is None or not torch.is_tensor(source) or name.endswith("_like"):
        return False
    if not (source.is_floating_point() or source.is_complex()) or not _is_integer(dtype):
        return False
    real, limits = source.real.double(), torch.iinfo(dtype)
    return not ((real >= limits.min) & (real <= limits.max)).all()


def _is_integer(dtype: Any) -> bool:
    return dtype in (torch.uint8, torch.int8, torch.int16, torch.int32, torch.int64)


def _has_ties(name: str, given: dict[str, Any]) -> bool:
    """For argmax and its like, torch does promise the first."""
    is_a_pool = "max_pool" in name and "backward" not in name
    if not (is_a_pool or name in _CHOOSE_AMONG_EQUALS) or given.get("stable"):
        return False
    values = given["self"].flatten() if is_a_pool else torch.atleast_1d(given["self"])
    ordered = values.movedim(given.get("dim", -1), -1).sort().values
    return bool((ordered[..., 1:] == ordered[..., :-1]).any())


def _writes_twice(name: str, op: Any, given: dict[str, Any]) -> bool:
    """It overwrites one element with two values. Ones are summed in the places of the writes."""
    if given.get("accumulate") or given.get("reduce"):
        return False
    if name.startswith("max_unpool"):
        ones = torch.ones_like(given["self"], dtype=torch.float32)
        return bool(op(*(given | {"self": ones}).values()).sum() < ones.numel())
    if name not in _COUNT_WRITES:
        return False
    zeros = torch.zeros(given["self"].shape)
    return bool((_COUNT_WRITES[name](zeros, given) > 1).any())


def _ones(tensor: Any) -> Any:
    return torch.ones(tensor.shape)


_COUNT_WRITES: dict[str, Callable[[Any, dict[str, Any]], Any]] = {
    "scatter": lambda zeros, a: zeros.scatter_add(a["dim"], a["index"], _ones(a["index"])),
    "index_copy": lambda zeros, a: zeros.index_add(a["dim"], a["index"], _ones(a["source"])),
    "put": lambda zeros, a: zeros.put(a["index"], _ones(a["source"]), True),
    "index_put": lambda zeros, a: torch.ops.aten.index_put(
        zeros, a["indices"], _ones(a["values"]), True
    ),
}
