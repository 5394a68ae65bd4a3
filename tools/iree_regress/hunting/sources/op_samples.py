"""The source `ops`: the samples of torch's OpInfo database.

Each round has one case of every op, so that a short hunt is a broad one.
"""

import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

import torch
from torch.utils._pytree import tree_flatten, tree_leaves, tree_unflatten

from iree_regress.hunting.prepared import Discard, Label, Reason
from iree_regress.hunting.sources.case import Case, seeded, title_of
from iree_regress.running.jobs import matches_keyword
from iree_regress.system.faults import Fault

# One for each round. Most bugs lie in an op's arguments, so the type that all ops take comes most.
_DTYPES = [
    getattr(torch, name)
    for other in ("int64", "bool", "uint8", "float16", "int32", "bfloat16", "int8", "complex64")
    for name in ("float32", other)
]
_EDGES = (0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, -2.5, 2.0, -3.0, 30.0, -30.0, 120.0, -120.0)
_NON_FINITE = (math.nan, math.inf, -math.inf)
# These take any value in any operand. Others have operands such as variances and probabilities.
_TOTAL = ("UnaryUfuncInfo", "BinaryUfuncInfo", "ReductionOpInfo")
_MOST_SAMPLES, _MOST_ELEMENTS = 300, 50_000
_SHARE_DYNAMIC = 0.25


def load_database() -> list[Any]:
    try:
        from torch.testing._internal.common_methods_invocations import op_db
    except ModuleNotFoundError as error:
        raise Fault(f"torch's OpInfo database needs `pip install {error.name}`") from None
    return [op for op in op_db if op.supported_dtypes("cpu") & {*_DTYPES}]


class OpSamples:
    exports_jointly = True

    def __init__(self, seed: int, keyword: str) -> None:
        self.seed = seed
        self.ops = [op for op in load_database() if matches_keyword(keyword, op.full_name)]
        random.Random(seed).shuffle(self.ops)

    def __bool__(self) -> bool:
        return bool(self.ops)

    def case(self, number: int) -> Case:
        turn, position = divmod(number, len(self.ops))
        op = self.ops[position]
        choose = seeded(self.seed, op.full_name, turn)
        supported = [dtype for dtype in _DTYPES if dtype in op.supported_dtypes("cpu")]
        dtype = _DTYPES[turn % len(_DTYPES)]
        dtype = dtype if dtype in supported else choose.choice(supported)
        sample = self._sample(op, dtype, turn)
        leaves, structure = tree_flatten((sample.input, sample.args, sample.kwargs))
        places = [n for n, leaf in enumerate(leaves) if torch.is_tensor(leaf)]
        arguments = [leaves[n].detach().resolve_conj().contiguous().clone() for n in places]
        values = _vary(op, dtype, arguments, choose) if turn else "plain"

        def function(*tensors: Any) -> tuple[Any, ...]:
            given = dict(zip(places, tensors, strict=True))
            filled = [given.get(n, leaf) for n, leaf in enumerate(leaves)]
            first, rest, named = tree_unflatten(filled, structure)
            return tuple(tree_leaves(op.op(first, *rest, **named)))

        dynamic = choose.random() < _SHARE_DYNAMIC and any(t.numel() > 1 for t in arguments)
        title = title_of(op.full_name, arguments, dynamic)
        label = Label("ops", number, op.full_name, title, values)
        return Case(label, function, tuple(arguments), dynamic)

    def _sample(self, op: Any, dtype: Any, turn: int) -> Any:
        """Each dtype goes through all samples in the seed's order, from a place of its own."""
        # Not sample_inputs(), which gives every hunt the same seed.
        made = op.sample_inputs_func(op, "cpu", dtype, False)
        if not (samples := list(filter(_is_plain, itertools.islice(made, _MOST_SAMPLES)))):
            raise Discard(Reason.NO_TENSORS)
        random.Random(f"{self.seed} {op.full_name}").shuffle(samples)
        laps, place = divmod(turn, len(_DTYPES))
        due = _DTYPES[place]
        earlier = laps * _DTYPES.count(due) + _DTYPES[:place].count(due)
        return samples[(earlier - _DTYPES.index(due)) % len(samples)]


def _is_plain(sample: Any) -> bool:
    tensors = filter(torch.is_tensor, tree_leaves((sample.input, sample.args, sample.kwargs)))
    return all(t.layout is torch.strided and 0 < t.numel() <= _MOST_ELEMENTS for t in tensors)


def _vary(op: Any, dtype: Any, arguments: Sequence[Any], choose: random.Random) -> str:
    """OpInfo's values are small and never exact, so some are replaced. Says by what."""
    is_total = type(op).__name__ in _TOTAL
    varied = [each for each in arguments[: None if is_total else 1] if each.dtype is dtype]
    if dtype in (torch.uint8, torch.int8):
        kind, pool = "edge", torch.arange(256).to(dtype)
    elif dtype.is_floating_point and (draw := choose.random()) < (0.8 if is_total else 0.3):
        kind = "non-finite" if is_total and draw < 0.3 else "edge"
        pool = torch.tensor(_EDGES if kind == "edge" else _NON_FINITE, dtype=dtype)
    else:
        return "plain"
    for tensor in varied:
        others = pool[torch.randint(len(pool), tensor.shape)]
        tensor.copy_(others.where(torch.rand(tensor.shape) < 0.5, tensor))
    return kind if varied else "plain"
