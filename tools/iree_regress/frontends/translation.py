"""A function's ops as Python statements, one for one."""

import re
from dataclasses import dataclass, field
from typing import Any

import torch

from iree_regress.frontends import constants, linalg_ops, onnx_ops
from iree_regress.frontends.python_text import (
    Expression,
    Group,
    Names,
    call,
    listed,
    literal,
    prefixed,
)
from iree_regress.mlir.dtypes import BY_SCALAR_TYPE
from iree_regress.mlir.ir import Block, Op, Value, qualified_name
from iree_regress.mlir.syntax import Function, Untranslatable
from iree_regress.mlir.tensor_types import TensorType

SAME_VALUE = {
    "torch.derefine",
    "torch.prim.unchecked_cast",
    "torch.tensor_static_info_cast",
    "torch_c.to_builtin_tensor",
    "torch_c.from_builtin_tensor",
    "flow.tensor.transfer",
    "flow.tensor.barrier",
    "tensor.cast",
    "util.optimization_barrier",
}
_NO_EFFECT = {"torch.symbolic_int", "torch.bind_symbolic_shape", "torch.runtime.assert"}
_TEMPLATES = {
    "torch.copy.to_vtensor": "{}.clone()",
    "torch.copy.to_tensor": "{}.clone()",
    "torch.overwrite.tensor.contents": "{1}.copy_({0})",
    "torch.prim.NumToTensor.Scalar": "torch.tensor({})",
    "torch.prim.ListUnpack": "{}",
    "torch.prim.dtype": "{}.dtype",
    "torch.prim.device": "{}.device",
    "torch.prim.layout": "{}.layout",
    "torch.prim.max.int": "max({}, {})",
    "torch.prim.min.int": "min({}, {})",
}
# A program may come from a stranger, and these ops reach outside their operands.
_FORBIDDEN = re.compile(r"file|save|load|print|warn|profil|record|cache|thread|storage|set_|sink")
_NO_FIXED_VALUE = re.compile(r"rand|bernoulli|uniform|normal(?!i)|multinomial|exponential")
# The dialect's tensors have no strides, so it takes views that torch refuses.
_WITHOUT_STRIDES = {"torch.aten.view": "aten.reshape", "torch.aten._unsafe_view": "aten.reshape"}
_PLACEMENT = ("layout", "device", "pin_memory", "memory_format", "non_blocking")


@dataclass(frozen=True)
class Statement:
    op: str
    expression: Expression
    results: dict[str, TensorType | None]
    """The Python names that it assigns, with their declared types."""

    @property
    def code(self) -> Expression:
        targets = ", ".join(self.results)
        if self.op == "torch.prim.ListUnpack":
            targets = f"[{targets}]"
        return prefixed(f"{targets} = " if self.results else "", self.expression)


@dataclass
class Translation:
    function: Function
    block: Block
    program: str
    other_dialects: bool = False
    """Whether ONNX operators and linalg are translated too."""
    parameters: dict[Value, str] = field(default_factory=dict)
    """The Python name of each argument."""
    statements: list[Statement] = field(default_factory=list)
    returned: list[Expression] = field(default_factory=list)
    scalars: dict[Value, object] = field(default_factory=dict)
    """The values of constants."""
    values: dict[Value, Expression] = field(default_factory=dict)
    """What stands for each value."""
    names: Names = field(default_factory=Names)

    @property
    def ops(self) -> tuple[Op, ...]:
        return self.block.ops

    def translate(self) -> None:
        for argument in self.block.arguments:
            self.parameters[argument] = self.values[argument] = self.names.fresh(
                argument.name, "arg"
            )
        live = _live(self.ops)
        for op in self.ops:
            try:
                if not op.results or live.intersection(op.results):
                    self._add(op)
            except (Untranslatable, ValueError, LookupError, TypeError, OverflowError) as error:
                raise Untranslatable(f"cannot translate {qualified_name(op)}: {error}") from None

    def _add(self, op: Op) -> None:
        name = qualified_name(op)
        if name in _NO_EFFECT or name.startswith("torch.aten._assert"):
            return
        if self.other_dialects and op.name.startswith(linalg_ops.DIALECTS):
            return linalg_ops.add_op(self, op)
        if op.regions or not self.values.keys() >= set(op.operands):
            raise Untranslatable("it has a region, or an operand that is not defined")
        operands = [self.values[operand] for operand in op.operands]
        if name.endswith("return"):
            types = zip(operands, self.function.results, strict=True)
            self.returned = [v if "tensor" in t else _scalar_tensor(v, t) for v, t in types]
        elif name.startswith("torch.constant."):
            self.scalars[op.results[0]] = constants.scalar(op)
            self.values[op.results[0]] = literal(self.scalars[op.results[0]])
        elif name in ("torch.prim.ListConstruct", "torch.prim.TupleConstruct"):
            self.values[op.results[0]] = listed(operands)
        elif name in SAME_VALUE:
            self.values |= dict(zip(op.results, operands, strict=False))
        elif name in _TEMPLATES:
            self.assign(op, _TEMPLATES[name].format(*operands))
        elif name in ("torch.vtensor.literal", "torch.tensor.literal", "util.global.load"):
            self.assign(op, self._literal(op))
        elif self.other_dialects and name.startswith("onnx."):
            self.assign(op, onnx_ops.operator_call(name[5:], op, operands, self.program))
        else:
            self.assign(op, _library_call(name, operands))

    def _literal(self, op: Op) -> Expression:
        attribute = constants.written_value(op)
        if op.name == "util.global.load":
            symbol = re.escape(op.entries.get("global", op.text).split()[-1])
            found = re.search(rf"util\.global\s+(?:private\s+)?{symbol}\s.*", self.program)
            attribute = found[0] if found else op.text
        if not (kind := TensorType.parse(op.results[0].type)):
            raise Untranslatable(f"torch has no {op.results[0].type}")
        return constants.tensor(attribute, kind, self.program)

    def state(self, op: Op, code: Expression) -> None:
        """A statement that gives no SSA name its value."""
        self.statements.append(Statement(op.name, code, {}))

    def assign(self, op: Op, expression: Expression) -> None:
        name = qualified_name(op)
        hint = re.sub(r"[^a-zA-Z0-9_]", "", name.split(".")[:3][-1]).strip("_0123456789")
        names = {value: self.names.fresh(value.name, hint or "value") for value in op.results}
        self.values |= names
        # The body of a linalg.generic is computed for all points at once, whatever its types.
        is_declared = not op.name.startswith(linalg_ops.DIALECTS)
        types = {own: TensorType.parse(v.type) if is_declared else None for v, own in names.items()}
        self.statements.append(Statement(name, expression, types))


def _live(ops: tuple[Op, ...]) -> set[Value]:
    live: set[Value] = set()
    for op in reversed(ops):
        if re.match(r"torch\.aten\.\w*[a-z]_(\.|$)", qualified_name(op)):
            live.update(op.results)
        if op.name not in _NO_EFFECT and (not op.results or live.intersection(op.results)):
            live.update(op.captured)
    return live


def _scalar_tensor(value: Expression, kind: str) -> Group:
    return call("torch.tensor", value, *["dtype=torch.float32"] * (kind == "!torch.float"))


def _library_call(name: str, operands: list[Expression]) -> Group:
    parts = re.fullmatch(r"torch\.(aten|prims)\.(\w+)(?:\.(\w+))?", name, re.ASCII)
    if not parts or _FORBIDDEN.search(parts[2]):
        raise Untranslatable("it is not among torch's tensor ops")
    if _NO_FIXED_VALUE.search(parts[2]):
        raise Untranslatable("its result is random")
    try:
        packet = getattr(getattr(torch.ops, parts[1]), parts[2])
        schema = getattr(packet, parts[3] or "default")._schema
    except AttributeError:
        raise Untranslatable(f"torch {torch.__version__} has no such op") from None
    if len(operands) > len(schema.arguments):
        raise Untranslatable(f"torch {torch.__version__} takes fewer operands")
    arguments = []
    for formal, operand in zip(schema.arguments, operands, strict=False):
        operand = _dtype_by_name(formal, operand)
        if not formal.kwarg_only:
            arguments.append(operand)
        elif formal.name not in _PLACEMENT and not _is_default(formal, operand):
            arguments.append(prefixed(f"{formal.name}=", operand))
    return call(_WITHOUT_STRIDES.get(name, name.removeprefix("torch.")), *arguments)


def _dtype_by_name(formal: Any, operand: Expression) -> Expression:
    if "ScalarType" in str(formal.real_type) and str(operand).isdigit():
        return f"torch.{BY_SCALAR_TYPE[int(str(operand))].name}"
    return operand


def _is_default(formal: Any, operand: Expression) -> bool:
    return bool(formal.has_default_value()) and operand == literal(formal.default_value)
