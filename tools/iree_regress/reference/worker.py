"""What torch computes for a reference. This runs in the torch child."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from iree_regress.failures.failure import call_prefix
from iree_regress.reference.declared_calls import DeclaredCalls, as_tuple, declared_calls
from iree_regress.reference.settings import with_settings
from iree_regress.reference.tolerance import DEFAULT_TOLERANCES, typical_size
from iree_regress.reference.torch_child import load_reference
from iree_regress.reference.values import Array, CallValues, Values, passable_dtype
from iree_regress.reference.widening import (
    Widening,
    dtype_name,
    needed_atol,
    outputs_under,
)
from iree_regress.system.watching import watch

_SMALL = 0.3


def to_array(tensor: Any, what: str) -> Array:
    if not isinstance(tensor, torch.Tensor):
        raise TypeError(f"{what} is a {type(tensor).__name__}, not a tensor")
    dtype = passable_dtype(dtype_name(tensor), what)
    flat = torch.empty(tensor.numel(), dtype=tensor.dtype)
    flat.copy_(tensor.detach().reshape(-1))
    array: Array = flat.view(torch.uint8).numpy().view(dtype).reshape(tuple(tensor.shape))
    return array


def compute(
    path: Path, digest: str, kept: Sequence[int] | None = None, *, with_noise: bool = True
) -> Values:
    """With `kept`, only those of its calls are made. The noise takes two more runs, one in f64."""
    generator = torch.get_rng_state()
    defined = load_reference(path)
    declared = declared_calls(defined).keeping(kept)
    values = Values(tuple(_run(declared)), digest, str(torch.__version__))

    def afresh() -> DeclaredCalls:
        """Several calls may keep a state in the reference's globals."""
        if not values.names_entries:
            return declared
        torch.set_rng_state(generator)
        return declared_calls(load_reference(path)).keeping(kept)

    values = _with_rounding_noise(values, afresh) if with_noise else values
    return values if kept else with_settings(values, defined)


def _run(declared: DeclaredCalls) -> Iterator[CallValues]:
    state: dict[int, Array] = {}
    for number, (call, tensors) in enumerate(declared.on(declared.tensors)):
        prefix = call_prefix(number, call.entry)
        for n, buffer in enumerate(call.buffers):
            if buffer not in state:
                state[buffer] = to_array(tensors[n], f"{prefix}input {n}")
        before = tuple(state[buffer] for buffer in call.buffers)
        returned = as_tuple(call.function(*tensors))
        results = tuple(to_array(each, f"{prefix}result {n}") for n, each in enumerate(returned))
        after = (to_array(tensor, f"{prefix}input {n}") for n, tensor in enumerate(tensors))
        updated = {n: new for n, new in enumerate(after) if new.tobytes() != before[n].tobytes()}
        for n, array in updated.items():
            declared.check_update(number, n)
            state[call.buffers[n]] = array
        shared = call.buffers if call.entry else ()
        yield CallValues(before, results, updated, entry=call.entry, shared=shared)


def _with_rounding_noise(values: Values, afresh: Callable[[], DeclaredCalls]) -> Values:
    """Only for small values, whose atol shrinks with them: some are the rounding of a zero."""
    small = {
        (number, subject): array
        for number, call in enumerate(values.calls)
        for subject, array in call.computed.items()
        if array.dtype.name in DEFAULT_TOLERANCES
        and 0 < typical_size(call.changed_elements(subject)) < _SMALL
    }
    if not small:
        return values
    wider = dict.fromkeys((torch.float16, torch.bfloat16, torch.float32), torch.float64)
    with suppress(Exception):  # A bit cast, or no op for the wider type.
        narrow = outputs_under(Widening({}), afresh())
        wide = outputs_under(Widening(wider | {torch.complex64: torch.complex128}), afresh())
        noise: list[dict[str, float]] = [{} for _ in values.calls]
        for key, array in small.items():
            # No type is wider than f64. And a reference with a state differs for another reason.
            same = to_array(narrow[key], key[1]).tobytes() == array.tobytes()
            if same and wide[key].dtype != narrow[key].dtype:
                rtol = DEFAULT_TOLERANCES[array.dtype.name][0]
                noise[key[0]][key[1]] = needed_atol(narrow[key], wide[key], rtol)
        calls = (replace(call, noise=noise[n]) for n, call in enumerate(values.calls))
        return replace(values, calls=tuple(calls))
    return values


def save_subsets(path: Path, output: Path, subsets: str) -> None:
    """Beside `output` go the values of each subset of the calls that the reference can make."""
    generator = torch.get_rng_state()
    for number, kept in enumerate(json.loads(subsets)):
        torch.set_rng_state(generator)
        with suppress(Exception):
            output.with_suffix(f".{number}").write_bytes(compute(path, "", kept).to_bytes())


def save_values(path: Path, output: Path, digest: str) -> None:
    """Beside `output` goes a log of what the reference read."""
    own = [str(output.parent), str(Path(__file__).parents[1])]
    watch(str(output.with_suffix(".reads")), own, [str(path.parent)])
    output.write_bytes(compute(path, digest).to_bytes())
