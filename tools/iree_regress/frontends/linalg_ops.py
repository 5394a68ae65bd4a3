"""Linalg on tensors of fixed sizes, as Python statements.

The body of a `linalg.generic` is computed for all points of its loops at once.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from iree_regress.frontends import constants
from iree_regress.frontends.python_text import Expression, Group, call, listed, literal
from iree_regress.mlir.ir import Op, Value
from iree_regress.mlir.scanner import items, split
from iree_regress.mlir.syntax import Untranslatable
from iree_regress.mlir.tensor_types import TensorType

if TYPE_CHECKING:
    from iree_regress.frontends.translation import Translation

DIALECTS = ("linalg.", "tensor.", "arith.", "math.")
MOST_POINTS = 1 << 25

# Without those that are undefined for some inputs, such as integer division and shifts.
_FUNCTIONS = {
    **{f"arith.{name}{kind}": name for name in ("add", "sub", "mul") for kind in "fi"},
    **{f"arith.{name}i": f"bitwise_{name}" for name in ("and", "or", "xor")},
    **{f"math.{name}": name for name in ("exp", "tanh", "erf", "sin", "cos", "floor", "ceil")},
    **dict.fromkeys(("arith.maximumf", "arith.maxsi"), "maximum"),
    **dict.fromkeys(("arith.minimumf", "arith.minsi"), "minimum"),
    **dict.fromkeys(("math.absf", "math.absi"), "abs"),
    "arith.divf": "div",
    "arith.negf": "neg",
    "arith.select": "where",
}
_CASTS = re.compile(r"arith\.(extf|truncf|extsi|trunci|sitofp|index_cast)")
# Only in their plain form: attributes may transpose an operand, or make it unsigned.
_PRODUCTS = ("linalg.matmul", "linalg.batch_matmul", "linalg.matvec")
_REDUCTIONS = {"add": "sum", "maximum": "amax", "minimum": "amin"}


def add_op(translation: "Translation", op: Op) -> None:
    if op.name == "linalg.generic":
        _Generic(translation, op).translate()
    else:
        translation.assign(op, _expression(translation, op))


def _expression(translation: "Translation", op: Op) -> Expression:
    operands = [translation.values[operand] for operand in op.operands]
    if op.name in _FUNCTIONS:
        return call(f"torch.{_FUNCTIONS[op.name]}", *operands)
    if op.name in ("arith.cmpf", "arith.cmpi"):
        predicate = re.match(r"(?:[os]?(eq|lt|le|gt|ge)|u?(ne))\b", op.text)
        if predicate:
            return call(f"torch.{predicate[1] or predicate[2]}", *operands)
    elif op.name == "arith.constant":
        kind = _type(op.results[0].type or "i1")
        value = split(constants.written_value(op), ":")[0]
        attribute = value if value.startswith("dense") else f"dense<{value}>"
        return constants.tensor(attribute, kind, translation.program)
    elif _CASTS.fullmatch(op.name) and not re.search(r"(^|[x<])i1>?$", op.operands[0].type or "i1"):
        return f"{operands[0]}.to(torch.{_type(op.results[0].type).dtype})"
    elif op.name == "tensor.empty":
        kind = _type(op.results[0].type)
        return call("torch.zeros", literal(kind.shape), f"dtype=torch.{kind.dtype}")
    elif op.name in ("tensor.expand_shape", "tensor.collapse_shape"):
        shape = _type(op.results[0].type).shape
        return call(f"{operands[0]}.reshape", literal(shape))
    elif op.name == "linalg.fill":
        return call("torch.full_like", operands[1], "1", then=f".mul({operands[0]})")
    elif op.name in _PRODUCTS and op.text.startswith("ins") and not op.entries:
        left, right = (f"{factor}.to({operands[2]}.dtype)" for factor in operands[:2])
        return call("torch.add", operands[2], f"{left} @ {right}")
    raise Untranslatable("it has no translation in this form")


def _type(text: str) -> TensorType:
    """A scalar is a tensor without dimensions."""
    text = "".join(text.split()).replace("index", "i64")
    kind = TensorType.parse(text if text.startswith("tensor<") else f"tensor<{text}>")
    if not kind or None in kind.shape:
        raise Untranslatable(f"{text[:60]} is not a type of torch with fixed sizes")
    return kind


class _Generic:
    def __init__(self, translation: "Translation", op: Op) -> None:
        self.translation, self.op = translation, op
        self.elements, self.body, self.operands = op.body.arguments, op.body.ops, op.operands
        self.shapes = [_type(operand.type or "i1").shape for operand in op.operands]
        self.maps = _maps(op.entries["indexing_maps"], translation.program)
        iterators = re.findall(r"\b(parallel|reduction)\b", op.entries["iterator_types"])
        self.reduced = [n for n, kind in enumerate(iterators) if kind == "reduction"]
        self.loops = [translation.names.fresh(f"d{n}") for n in range(len(iterators))]
        self.sizes = self._sizes()

    def translate(self) -> None:
        translation, values = self.translation, self.translation.values
        ranges = listed(f"torch.arange({size})" for size in self.sizes)
        if self.loops:
            opening = f"[{', '.join(self.loops)}] = torch.meshgrid("
            translation.state(self.op, Group(opening, (ranges, 'indexing="ij"'), ")"))
        used = [operand for op in self.body for operand in op.operands]
        for element, operand, formulas in zip(self.elements, self.operands, self.maps, strict=True):
            if element in used:
                read = f"{values[operand]}[{self._place(formulas)}]"
                translation.assign(replace(self.op, results=(element,)), read)
        *ops, end = self.body
        first = len(self.operands) - len(end.operands)
        self._check_defined(first, used)
        if self.reduced:
            self._check_reduction(self.elements[first:], end, used)
        for op in ops:
            self._add(op, self.elements[first:])
        outputs = (self.op.results, self.operands[first:], self.maps[first:], end.operands)
        for result, start, formulas, value in zip(*outputs, strict=True):
            one = replace(self.op, results=(result,))
            translation.assign(one, f"{values[start]}.clone()")
            translation.state(one, f"{values[result]}[{self._place(formulas)}] = {values[value]}")

    def _add(self, op: Op, accumulators: Sequence[Value]) -> None:
        values = self.translation.values
        if op.name == "linalg.index":
            values[op.results[0]] = self.loops[int(op.entries.get("dim", op.text).split()[0])]
        elif self.reduced and (own := [name for name in op.operands if name in accumulators]):
            function = _FUNCTIONS[op.name]
            (term,) = (values[name] for name in op.operands if name not in own)
            whole = call(
                f"{term}.expand({literal(self.sizes)}).{_REDUCTIONS[function]}",
                literal(self.reduced),
                "keepdim=True",
                then=f".to({term}.dtype)",
            )
            self.translation.assign(op, call(f"torch.{function}", values[own[0]], whole))
        else:
            try:
                add_op(self.translation, op)
            except Untranslatable as cause:
                raise Untranslatable(f"its {op.name}: {cause}") from None

    def _check_defined(self, first: int, used: Sequence[Value]) -> None:
        empty = [op.results[0] for op in self.translation.ops if op.name == "tensor.empty"]
        for element, operand in zip(self.elements[first:], self.operands[first:], strict=True):
            if element in used and operand in empty:
                raise Untranslatable("it reads a tensor.empty, whose values are undefined")

    def _check_reduction(
        self, accumulators: Sequence[Value], end: Op, used: Sequence[Value]
    ) -> None:
        makers = {op.results[0]: op for op in self.body if op.results}
        for accumulator, value in zip(accumulators, end.operands, strict=True):
            op = makers.get(value, end)
            is_plain = _FUNCTIONS.get(op.name) in _REDUCTIONS and accumulator in op.operands
            if not is_plain or used.count(accumulator) > 1 or used.count(value) > 1:
                raise Untranslatable("its reduction is not a plain sum, maximum or minimum")

    def _sizes(self) -> list[int]:
        bounds = {
            formula: size or 0
            for formulas, shape in zip(self.maps, self.shapes, strict=True)
            for formula, size in zip(formulas, shape, strict=True)
        }
        sizes = [bounds[f"{{{n}}}"] for n in range(len(self.loops))]
        if math.prod(sizes) > MOST_POINTS:
            raise Untranslatable(f"its loops have over {MOST_POINTS:,} points")
        return sizes

    def _place(self, formulas: Sequence[str]) -> str:
        return ", ".join(formula.format(*self.loops) for formula in formulas) or "()"


def _maps(written_maps: str, program: str) -> list[list[str]]:
    """For each operand its indices, as Python in which `{N}` stands for the Nth loop."""
    aliases = dict(re.findall(r"^\s*(#[\w$.]+)\s*=\s*(affine_map.*\S)", program, re.MULTILINE))
    maps = []
    for item in items(written_maps):
        written = re.fullmatch(r"affine_map<\((.*?)\)\s*->\s*\((.*)\)>", aliases.get(item, item))
        if not written:
            raise Untranslatable(f"cannot read the map {item[:60]!a}")
        words = {name: f"{{{n}}}" for n, name in enumerate(split(written[1], ","))}
        maps.append([_formula(text, words) for text in split(written[2], ",")])
    return maps


def _formula(text: str, loops: dict[str, str]) -> str:
    words = loops | {"mod": "%", "floordiv": "//"}
    formula = re.sub(r"[a-zA-Z_]\w*", lambda word: words.get(word[0], "?"), text)
    if not re.fullmatch(r"[0-9 {}()+*/%-]+", formula) or "**" in formula:
        raise Untranslatable(f"cannot read the index {text[:60]!a}")
    return formula
