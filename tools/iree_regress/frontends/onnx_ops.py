"""The ONNX operators that the torch dialect carries, as calls of ONNX's own implementation."""

import importlib.util
import re
from collections.abc import Sequence

from iree_regress.frontends import constants
from iree_regress.frontends.python_text import Expression, call, listed, literal, prefixed
from iree_regress.mlir.ir import Op
from iree_regress.mlir.scanner import items, split
from iree_regress.mlir.syntax import Untranslatable
from iree_regress.mlir.tensor_types import TensorType

# What a reference needs once it has a call of `onnx_op`.
IMPORTS = "from onnx import helper, numpy_helper\nfrom onnx.reference import ReferenceEvaluator\n"
FUNCTION = '''\
def onnx_op(name, opset, operands, results=1, **attributes):
    """One operator, by ONNX's reference implementation."""
    names = ["" if tensor is None else f"in{n}" for n, tensor in enumerate(operands)]
    feeds = {key: tensor.numpy() for key, tensor in zip(names, operands, strict=True) if key}
    for key, value in attributes.items():
        if torch.is_tensor(value):
            attributes[key] = numpy_helper.from_array(value.numpy())
    node = helper.make_node(name, names, [f"out{n}" for n in range(results)], **attributes)
    given, wanted = (map(helper.make_empty_tensor_value_info, n) for n in (feeds, node.output))
    graph = helper.make_graph([node], name, list(given), list(wanted))
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)])
    outputs = [torch.tensor(array.copy()) for array in ReferenceEvaluator(model).run(None, feeds)]
    return outputs if results > 1 else outputs[0]
'''
_RANDOM = re.compile(r"Random|Bernoulli|Multinomial|Dropout")
_WITH_REGIONS = ("If", "Loop", "Scan", "SequenceMap")


def operator_call(name: str, op: Op, operands: Sequence[Expression], program: str) -> Expression:
    """`name` is without its `onnx.`, and `program` is the outline that has the opset and blobs."""
    if not importlib.util.find_spec("onnx"):
        raise Untranslatable("that needs onnx (`pip install 'iree-regress[onnx]'`)")
    from onnx import defs

    if not defs.has(name) or name in _WITH_REGIONS:
        raise Untranslatable("it is not among ONNX's straight-line operators")
    if _RANDOM.match(name):
        raise Untranslatable("its result is random")
    written = {key.removeprefix("torch.onnx."): v for key, v in op.entries.items() if key != "name"}
    if name == "Constant" and "value" in written:
        return _value(written["value"], program)
    if unknown := written.keys() - defs.get_schema(name, _opset(program)).attributes.keys():
        raise Untranslatable(f"it has no attribute {min(unknown)[:40]!a}")
    count = [f"results={len(op.results)}"] * (len(op.results) > 1)
    named = (prefixed(f"{key}=", _value(text, program)) for key, text in written.items())
    return call("onnx_op", literal(name), str(_opset(program)), listed(operands), *count, *named)


def _opset(program: str) -> int:
    if not (found := re.search(r"onnx_meta\.opset_version\s*=\s*(\d{1,3})\b", program)):
        raise Untranslatable("the program names no opset")
    return int(found[1])


def _value(text: str, program: str) -> Expression:
    if text.startswith("["):
        return listed(_value(item, program) for item in items(text))
    value, *kind = split(text, ":")
    if value.startswith('"'):
        return literal(constants.plain_string(value))
    if not value.startswith("dense"):
        return literal(constants.element(value, "float32" if kind == ["f32"] else "int64"))
    if not (tensor := TensorType.parse("".join(kind))):
        raise Untranslatable(f"torch has no {''.join(kind)[:60]}")
    return constants.tensor(value, tensor, program)
