"""What torch computes for a reference. This runs in the torch child."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from iree_regress.reference.settings import settings_in
from iree_regress.reference.tolerance import DEFAULT_TOLERANCES, typical_size
from iree_regress.reference.torch_child import load_reference
from iree_regress.reference.values import Array, Values, passable_dtype
from iree_regress.reference.widening import (
    Widening,
    as_tuple,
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


def compute(path: Path, digest: str) -> Values:
    defined = load_reference(path)
    inputs = as_tuple(defined["inputs"]())
    before = [to_array(tensor, f"input {n}") for n, tensor in enumerate(inputs)]
    # The module gets a buffer for each argument, so no two of torch's may share storage.
    tensors = [tensor.detach().clone() for tensor in inputs]
    returned = as_tuple(defined["reference"](*tensors))
    after = [to_array(tensor, f"input {n}") for n, tensor in enumerate(tensors)]
    values = Values(
        arguments=tuple(before),
        results=tuple(to_array(tensor, f"result {n}") for n, tensor in enumerate(returned)),
        updated={n: new for n, new in enumerate(after) if new.tobytes() != before[n].tobytes()},
        reference=digest,
        torch=str(torch.__version__),
    )
    noise = _rounding_noise(values, defined["reference"], inputs)
    return replace(values, noise=noise, **settings_in(defined, list(values.computed)))


def _rounding_noise(values: Values, reference: Any, inputs: tuple[Any, ...]) -> dict[str, float]:
    """Only for small values, whose atol shrinks with them: some are the rounding of a zero."""
    rtols = {
        subject: DEFAULT_TOLERANCES[array.dtype.name][0]
        for subject, array in values.computed.items()
        if array.dtype.name in DEFAULT_TOLERANCES
        and 0 < typical_size(values.changed_elements(subject)) < _SMALL
    }
    if not rtols:
        return {}
    wider = dict.fromkeys((torch.float16, torch.bfloat16, torch.float32), torch.float64)
    with suppress(Exception):  # A bit cast, or no op for the wider type.
        narrow = outputs_under(Widening({}), reference, inputs)
        wide = outputs_under(
            Widening(wider | {torch.complex64: torch.complex128}), reference, inputs
        )
        return {
            subject: needed_atol(narrow[subject], wide[subject], rtol)
            for subject, rtol in rtols.items()
            # No type is wider than f64. And a reference with a state differs for another reason.
            if wide[subject].dtype != narrow[subject].dtype
            and to_array(narrow[subject], subject).tobytes() == values.computed[subject].tobytes()
        }
    return {}


def save_values(path: Path, output: Path, digest: str) -> None:
    """Beside `output` goes a log of what the reference read."""
    own = [str(output.parent), str(Path(__file__).parents[1])]
    watch(str(output.with_suffix(".reads")), own, [str(path.parent)])
    output.write_bytes(compute(path, digest).to_bytes())
