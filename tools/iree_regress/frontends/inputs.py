"""Seeded inputs that are valid for the ops which consume them."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from iree_regress.frontends.python_text import Expression, call, literal
from iree_regress.frontends.sizes import Shapes
from iree_regress.frontends.translation import SAME_VALUE, Translation
from iree_regress.mlir.ir import Op, Value, qualified_name
from iree_regress.mlir.tensor_types import TensorType

# These hand on the values of their first operand, rearranged or converted.
_CARRIERS = re.compile(
    r"(_unsafe_)?view|reshape|(un)?squeeze|(un)?flatten|expand|broadcast_to|permute|transpose|t"
    r"|slice|select|repeat|clone|contiguous|detach|to|_to_copy|convert_element_type|to_v?tensor"
    r"|gather|index_select"
)
_ALONG_A_DIMENSION = re.compile(r"index_(select|add|copy|fill)|gather|scatter(_add|_reduce)?")
_POSITIVE_OPERANDS = {
    **dict.fromkeys(("log", "log2", "log10", "log1p", "sqrt", "rsqrt", "reciprocal"), 0),
    **dict.fromkeys(("batch_norm", "native_batch_norm", "_native_batch_norm_legit_no_training"), 4),
    **dict.fromkeys(("bitwise_left_shift", "bitwise_right_shift", "__lshift__", "__rshift__"), 1),
}
_DIVISIONS = ("div", "floor_divide", "remainder", "fmod")


@dataclass(frozen=True)
class Need:
    """What a consumer asks of a value."""

    below: int | None = None
    """An index, from 0 to below this."""
    distinct_every: int = 0
    """For an index that is written to, since the order of two writes to one place is open: after
    how many elements it moves to another place."""
    positive: bool = False
    whole: bool = False

    def __or__(self, other: "Need") -> "Need":
        return Need(
            min((need.below for need in (self, other) if need.below is not None), default=None),
            max(self.distinct_every, other.distinct_every),
            self.positive or other.positive,
            self.whole or other.whole,
        )


def input_expressions(
    translation: Translation, types: dict[Value, TensorType], shapes: Shapes
) -> dict[str, Expression]:
    """By each argument's Python name."""
    needs = _Needs(translation, shapes).of_every_value()
    return {
        name: _expression(types[argument], shapes[name], needs[argument])
        for argument, name in translation.parameters.items()
    }


def _expression(kind: TensorType, shape: tuple[int, ...], need: Need) -> Expression:
    sizes, seeded = literal(shape), "generator=generator"
    cast = "" if kind.dtype in ("float32", "int64") else f".to(torch.{kind.dtype})"
    if kind.dtype == "bool":
        return call("torch.randint", "2", sizes, seeded, then=".bool()")
    if kind.dtype.startswith("complex"):
        return call("torch.randn", sizes, f"dtype=torch.{kind.dtype}", seeded)
    if not kind.is_integer:
        if need.whole:
            return call("torch.randint", "1", "4", sizes, seeded, then=f".to(torch.{kind.dtype})")
        if need.positive:
            return call("torch.rand", sizes, seeded, then=f".add(0.5){cast}")
        return call("torch.randn", sizes, seeded, then=cast)
    if need.below is not None:
        below = max(1, min(need.below, 2 ** (int(re.sub(r"\D", "", kind.dtype)) - 1)))
        if need.distinct_every:
            return call(
                "distinct", str(below), sizes, str(need.distinct_every), "generator", then=cast
            )
        return call("torch.randint", str(below), sizes, seeded, then=cast)
    low = 1 if need.positive or need.whole else 0 if kind.dtype == "uint8" else -4
    return call("torch.randint", str(low), "5", sizes, seeded, then=cast)


DISTINCT_FUNCTION = '''\
def distinct(limit, shape, every, generator):
    """Indices that repeat as late as they can: the order of two writes to one place is open."""
    steps = torch.arange(torch.Size(shape).numel()).reshape(shape) // every
    return torch.randperm(limit, generator=generator)[steps % limit]
'''


class _Needs:
    """Carries what ops ask of their operands back to the arguments."""

    def __init__(self, translation: Translation, shapes: Shapes) -> None:
        self.translation, self.shapes = translation, shapes
        self.needs: dict[Value, Need] = defaultdict(Need)
        lists = (op for op in translation.ops if op.name == "torch.prim.ListConstruct")
        self.lists = {op.results[0]: op.operands for op in lists}

    def of_every_value(self) -> dict[Value, Need]:
        for op in reversed(self.translation.ops):
            name = [*qualified_name(op).split("."), "", ""][2]
            name = name if name.startswith("__") else name.removesuffix("_")
            for operand, need in (*self._asked(op, name), *self._handed_back(op, name)):
                self.needs[operand] |= need
        return self.needs

    def _shape(self, value: Value) -> tuple[int, ...]:
        return self.shapes.get(str(self.translation.values.get(value)), ())

    def _asked(self, op: Op, name: str) -> Iterator[tuple[Value, Need]]:
        operands = op.operands
        if len(operands) > _POSITIVE_OPERANDS.get(name, len(operands)):
            yield operands[_POSITIVE_OPERANDS[name]], Need(positive=True)
        if len(operands) < 2:
            return
        shape, second = self._shape(operands[0]), self.translation.scalars.get(operands[1])
        if name in _DIVISIONS:
            yield operands[1], Need(positive=True)
        elif name == "pow":
            yield operands[1], Need(whole=True)
            yield operands[0], Need(positive=isinstance(second, float) and second % 1 != 0)
        elif name == "one_hot" and isinstance(second, int):
            yield operands[0], Need(below=second if second > 0 else 4)
        elif not shape:
            return
        elif name in ("embedding", "embedding_bag"):
            yield operands[1], Need(below=shape[0])
        elif name in ("nll_loss_forward", "cross_entropy_loss"):
            yield operands[1], Need(below=shape[min(1, len(shape) - 1)])
        elif _ALONG_A_DIMENSION.fullmatch(name) and isinstance(second, int):
            writes = name in ("scatter", "index_copy")
            every = math.prod(self._shape(operands[2])[second % len(shape) + 1 :])
            yield operands[2], Need(shape[second % len(shape)], every if writes else 0)
        elif re.fullmatch(r"(_unsafe)?_?index(_put(_impl)?)?", name):
            every = 1
            for index, size in zip(self.lists.get(operands[1], ()), shape, strict=False):
                count = math.prod(self._shape(index))
                yield index, Need(size, ("put" in name) * (every if size < count else 1))
                every *= size if size < count else 1

    def _handed_back(self, op: Op, name: str) -> Iterator[tuple[Value, Need]]:
        need = self.needs[op.results[0]] if op.results and op.operands else Need()
        if need == Need():
            return
        if op.name in SAME_VALUE or _CARRIERS.fullmatch(name):
            yield op.operands[0], need
        elif name in ("cat", "stack"):
            yield from ((part, need) for part in self.lists.get(op.operands[0], ()))
        elif name in ("add", "mul", "div", "sum", "mean"):
            constant = self.translation.scalars.get(op.operands[1]) if op.operands[1:] else None
            narrower = replace(need, below=need.below and _before(name, need.below, constant))
            yield from ((operand, narrower) for operand in op.operands[:2])


def _before(arithmetic: str, below: int, constant: object) -> int:
    """The bound on an index's operands that keeps the index itself in range."""
    if arithmetic == "add":
        return below - max(constant, 0) if isinstance(constant, int) else below // 2
    if arithmetic == "mul":
        return below // max(constant, 1) if isinstance(constant, int) else math.isqrt(max(below, 1))
    return below
