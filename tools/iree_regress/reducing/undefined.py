"""Telling which programs and values could rest on undefined behaviour."""

import re

from iree_regress.mlir.ir import Op, Value, new_id, rewrite
from iree_regress.mlir.tensor_types import TensorType

_EMPTY = re.compile(
    r"tensor\.empty|flow\.tensor\.(empty|alloca)|bufferization\.alloc_tensor"
    r"|torch\.aten\.(new_)?empty"
)
# Ops that are defined for all values, and whose verifier holds their shapes against each other.
# An op that is not known here counts as one that may index, divide or shift out of range.
_TOTAL = re.compile(
    r"builtin\.module|(func|util)\.(func|return|call)|math\.\w+|complex\.\w+|linalg\.\w+"
    r"|arith\.(?!\w*(div|rem)[su]i|sh|fpto)\w+"
    r"|tensor\.(empty|collapse_shape|expand_shape|concat|pad|yield|splat)"
    r"|stablehlo\.(abs|add|and|broadcast_in_dim|clamp|compare|concatenate|constant|convolution"
    r"|cosine|dot|dot_general|exponential|iota|log|logistic|maximum|minimum|multiply|negate|not|or"
    r"|pad|reduce|reshape|return|reverse|rsqrt|select|sine|slice|sqrt|subtract|tanh|transpose|xor)"
)


def is_empty(op: Op) -> bool:
    return bool(_EMPTY.match(op.name))


def empties_read(module: Op) -> set[Value]:
    """The uninitialised tensors that are used other than as a destination to overwrite."""
    empty = {value for op in module.walk() if is_empty(op) for value in op.results}
    return {
        value
        for op in module.walk()
        for position, value in enumerate(op.operands)
        if value in empty and not _overwrites(op, position)
    }


def is_total(module: Op) -> bool:
    """Whether every input gives it a defined result."""
    ops = list(module.walk())
    types = {value.type for op in ops for value in (*op.operands, *op.results)}
    known = all(_TOTAL.fullmatch(op.name) for op in ops)
    return known and not any("?" in type for type in types) and not empties_read(module)


def poisoned(module: Op, high: bool) -> Op:
    """With a filling in each uninitialised tensor that is read.

    A value that differs between the high and the low filling is undefined.
    """
    read = empties_read(module)

    def filled(op: Op) -> list[Op]:
        tensor = TensorType.of(op.results[0].type) if read.intersection(op.results) else None
        if not tensor:
            return [op]
        is_float = tensor.element.startswith(("f", "bf"))
        if op.name.startswith("torch."):
            number, blank = Value(new_id(), "!torch.int"), Value(new_id(), op.results[0].type)
            value = {"value": f"{(-99, 99)[high] if is_float else int(high)} : i64"}
            return [
                Op(op.name, op.operands, (blank,), op.properties, op.attributes),
                Op("torch.constant.int", (), (number,), attributes=value),
                Op("torch.aten.fill.Scalar", (blank, number), op.results),
            ]
        scalar = Value(new_id(), tensor.element)
        value = {"value": f"{(-99.0, 99.0)[high] if is_float else int(high)} : {tensor.element}"}
        return [
            Op("arith.constant", (), (scalar,), attributes=value),
            Op("flow.tensor.splat", (scalar, *op.operands), op.results),
        ]

    return rewrite(module, filled)


def _overwrites(op: Op, position: int) -> bool:
    if not op.name.startswith("linalg.") or not op.blocks:
        return False
    body = op.body
    # linalg.map, on most releases, has no argument for its destination.
    element = body.arguments[position] if position < len(body.arguments) else None
    return all(element not in inner.captured for inner in body.ops)
