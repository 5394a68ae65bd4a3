"""The torch reference of a straight-line program in the torch dialect."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from iree_regress.frontends import constants, onnx_ops, python_text
from iree_regress.frontends.python_text import Expression, Group, prefixed
from iree_regress.mlir import syntax
from iree_regress.mlir.ir import Value
from iree_regress.mlir.scanner import without_comments
from iree_regress.mlir.syntax import Untranslatable
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.reference.installed_torch import torch_version

if TYPE_CHECKING:
    from iree_regress.frontends.translation import Translation

__all__ = ["Untranslatable", "generate_reference", "reference_without_inputs"]


def generate_reference(
    program: Path, entry: str | None = None, *, other_dialects: bool = False
) -> str:
    """The text of NAME.py, to be saved beside NAME.mlir, from which it reads large constants.

    `other_dialects` admits ONNX operators and linalg, for which less is known of valid inputs.
    """
    translation = _translate(syntax.outline(program), entry, other_dialects)
    from iree_regress.frontends.inputs import DISTINCT_FUNCTION, input_expressions
    from iree_regress.frontends.sizes import choose_shapes

    types = {argument: _argument_type(argument) for argument in translation.parameters}
    inputs = input_expressions(translation, types, choose_shapes(translation, types))
    making = [prefixed(f"{name} = ", expression) for name, expression in inputs.items()]
    seeding = ["generator = torch.Generator().manual_seed(0)"] if making else []
    definition = _definition("inputs", (), [*seeding, *making, _return_tuple(tuple(inputs))])
    helpers = [DISTINCT_FUNCTION] if " = distinct(" in definition else []
    return _module([*helpers, definition, _reference(translation)])


def reference_without_inputs(
    text: str, entry: str | None = None, other_dialects: bool = False
) -> str:
    """The imports and `reference(*args)` alone, with every constant written out."""
    return _module([_reference(_translate(without_comments(text), entry, other_dialects))])


def _translate(text: str, entry: str | None, other_dialects: bool = False) -> "Translation":
    if "!torch." not in text and not (other_dialects and "linalg." in text):
        raise Untranslatable("the program is not in the torch dialect")
    if not torch_version():
        raise Untranslatable("torch is not installed")
    from iree_regress.frontends.translation import Translation

    function = syntax.entry_function(text, entry)
    translation = Translation(function, function.block(), text, other_dialects)
    translation.translate()
    return translation


def _argument_type(argument: Value) -> TensorType:
    if not (kind := TensorType.parse(argument.type)):
        raise Untranslatable(f"cannot make an input for {argument.name}, a {argument.type}")
    return kind


def _reference(translation: "Translation") -> str:
    values = tuple(translation.returned)
    last = prefixed("return ", values[0]) if len(values) == 1 else _return_tuple(values)
    body = [*(statement.code for statement in translation.statements), last]
    return _definition("reference", tuple(translation.parameters.values()), body)


def _return_tuple(values: tuple[Expression, ...]) -> Expression:
    return f"return ({values[0]},)" if len(values) == 1 else Group("return (", values, ")")


def _definition(name: str, parameters: tuple[str, ...], body: list[Expression]) -> str:
    lines = python_text.lines(Group(f"def {name}(", parameters, "):"), depth=0)
    lines += [line for statement in body for line in python_text.lines(statement)]
    return "\n".join(lines) + "\n"


def _module(definitions: list[str]) -> str:
    code = "\n".join(definitions)
    head = "import torch\n"
    if " = onnx_op(" in code:
        head += onnx_ops.IMPORTS
        definitions = [onnx_ops.FUNCTION, *definitions]
    if re.search(r"\bstored\(", code):
        head = f"{constants.STORED_IMPORTS}\n{head}"
        definitions = [constants.STORED_FUNCTIONS, *definitions]
    if libraries := sorted(set(re.findall(r"\b(aten|prims)\.\w", code))):
        head += "\n" + "".join(f"{name} = torch.ops.{name}\n" for name in libraries)
    return "\n\n".join([head, *definitions])
