"""The calls that a reference's `inputs()` or `calls()` declares. This runs in the torch child."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from iree_regress.failures.failure import call_prefix
from iree_regress.system.faults import Fault


@dataclass(frozen=True)
class DeclaredCall:
    entry: str
    """Empty for `inputs()`."""
    function: Callable[..., Any]
    buffers: tuple[int, ...]


@dataclass(frozen=True)
class DeclaredCalls:
    calls: list[DeclaredCall]
    tensors: list[Any]
    """By buffer, as the reference made them. They are never written to."""

    def on(self, tensors: Sequence[Any]) -> Iterator[tuple[DeclaredCall, list[Any]]]:
        """Each call with its arguments. The module has a buffer for each tensor, so no two of
        the copies that stand for them share storage."""
        copies = [tensor.detach().clone() for tensor in tensors]
        return ((call, [copies[buffer] for buffer in call.buffers]) for call in self.calls)

    def keeping(self, kept: Sequence[int] | None) -> "DeclaredCalls":
        return self if kept is None else DeclaredCalls([self.calls[n] for n in kept], self.tensors)

    def check_update(self, number: int, position: int) -> None:
        """Where torch would show an update through another argument, the module cannot."""
        call = self.calls[number]
        if not call.entry:
            return
        buffer = call.buffers[position]
        place = f"{call_prefix(number, call.entry)}argument {position} is updated"
        if call.buffers.count(buffer) > 1:
            raise Fault(f"{place} and passed twice, but IREE takes arguments not to overlap")
        storage = self.tensors[buffer].untyped_storage().data_ptr()
        for n, other in enumerate(self.calls):
            for at, each in enumerate(other.buffers):
                if each != buffer and self.tensors[each].untyped_storage().data_ptr() == storage:
                    raise Fault(
                        f"{place}, and it and argument {at} of call {n} are views of one tensor: "
                        "pass the same object for one buffer, or clone() it for two"
                    )


def as_tuple(values: Any) -> tuple[Any, ...]:
    if values is None:
        return ()
    return tuple(values) if isinstance(values, tuple | list) else (values,)


def declared_calls(defined: dict[str, Any]) -> DeclaredCalls:
    """From a reference's globals."""
    if not callable(defined.get("calls")):
        for name in ("inputs", "reference"):
            if not callable(defined.get(name)):
                raise TypeError(f"it defines no function {name}()")
        tensors = list(as_tuple(defined["inputs"]()))
        _check_tensors("", tensors)
        call = DeclaredCall("", defined["reference"], tuple(range(len(tensors))))
        return DeclaredCalls([call], tensors)
    if callable(defined.get("inputs")):
        raise Fault("it defines both inputs() and calls(): keep one")
    pairs = defined["calls"]()
    if not isinstance(pairs, list | tuple | Iterator) or not (pairs := list(pairs)):
        raise Fault("calls() has to give a list of (entry, arguments), with at least one")
    calls, tensors = [], []
    numbers: dict[int, int] = {}
    for number, pair in enumerate(pairs):
        match pair:
            case (str() as entry, given) if entry := entry.removeprefix("@"):
                arguments, prefix = as_tuple(given), call_prefix(number, entry)
            case _:
                raise Fault(f"call {number} of calls() is not a pair of an entry and its arguments")
        _check_tensors(prefix, arguments)
        function = next(filter(callable, map(defined.get, (entry, "reference"))), None)
        if not function:
            raise Fault(f"{prefix}it defines neither {entry}() nor reference()")
        for tensor in arguments:
            if numbers.setdefault(id(tensor), len(tensors)) == len(tensors):
                tensors.append(tensor)
        calls.append(DeclaredCall(entry, function, tuple(numbers[id(each)] for each in arguments)))
    return DeclaredCalls(calls, tensors)


def _check_tensors(prefix: str, arguments: Sequence[Any]) -> None:
    for n, value in enumerate(arguments):
        if not torch.is_tensor(value):
            raise TypeError(f"{prefix}input {n} is a {type(value).__name__}, not a tensor")
