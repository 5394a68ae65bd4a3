"""The dialect's constants and tensor literals, as Python."""

import math
import re
import struct

import numpy as np

from iree_regress.frontends.python_text import Expression, call, literal
from iree_regress.mlir.dtypes import dtype_named
from iree_regress.mlir.ir import Op
from iree_regress.mlir.scanner import split
from iree_regress.mlir.syntax import Untranslatable
from iree_regress.mlir.tensor_types import TensorType

# What a reference needs once it has a call of `stored`.
STORED_IMPORTS = (
    "import hashlib\nimport re\nfrom functools import cache\nfrom pathlib import Path\n"
)
STORED_FUNCTIONS = '''\
@cache
def _hex_strings():
    with Path(__file__).with_suffix(".mlir").open("rb") as program:
        found = (digits for line in program for digits in re.findall(rb'"0x([^"]*)"', line))
        return {hashlib.sha256(d).hexdigest()[:16]: bytearray.fromhex(d.decode()) for d in found}


def stored(digest, shape, dtype, offset=0):
    """A large constant, from the program beside this file."""
    data = torch.frombuffer(_hex_strings()[digest], dtype=torch.uint8, offset=offset)
    return data.clone().view(dtype).reshape(shape)
'''
_ALIGNMENT_BYTES = 4  # which open each resource blob


def written_value(op: Op) -> str:
    """Of a constant, in either form."""
    return op.entries.get("value", op.text)


def scalar(op: Op) -> object:
    """The value of a torch.constant op."""
    kind = op.name.removeprefix("torch.constant.")
    if kind in ("none", "device"):
        return None
    text = split(written_value(op), ":")[0]
    if kind == "str":
        return plain_string(text)
    if kind == "float" and text.startswith("0x"):
        return struct.unpack(">d", bytes.fromhex(text[2:]))[0]
    return float(text) if kind == "float" else _number(text)


def plain_string(text: str) -> str:
    """A mode or an einsum equation; a path has no business in a reference."""
    if not re.fullmatch(r'"[\w ,.>-]{0,80}"', text, re.ASCII):
        raise Untranslatable(f"the string {text[:40]!a} is no mode or equation")
    return text[1:-1]


def tensor(attribute: str, kind: TensorType, program: str) -> Expression:
    """From a dense or dense_resource attribute; `program` is the outline that has the blobs."""
    shape, dtype = literal(kind.shape), f"torch.{kind.dtype}"
    offset = 0
    if resource := re.search(r"dense_resource<([^>]*)>", attribute):
        blob = re.search(rf'(?<![\w.]){re.escape(resource[1])}\s*:\s*("[^"]*")', program)
        if not blob:
            raise Untranslatable(f"the data of dense_resource<{resource[1]}> was left out")
        text, offset = blob[1], _ALIGNMENT_BYTES
    elif dense := re.search(r"dense<([^>]*)>", attribute):
        text = dense[1].strip()
    else:
        raise Untranslatable(f"cannot read the constant {attribute[:60]}")
    if digest := re.fullmatch(r'"@([0-9a-f]+)"', text):
        extra = [f"offset={offset}"] if offset else []
        return call("stored", literal(digest[1]), shape, dtype, *extra)
    stored_as = dtype_named(kind.dtype)
    if text.startswith('"0x'):
        values = np.frombuffer(bytes.fromhex(text[3:-1])[offset:], stored_as).tolist()
    else:
        values = [element(word, kind.dtype) for word in re.findall(r"[\w.+-]+", text)]
        if stored_as.kind == "c":
            values = [complex(*pair) for pair in zip(values[::2], values[1::2], strict=True)]
    if len(values) == 1:
        return call("torch.full", shape, literal(values[0]), f"dtype={dtype}")
    if len(values) != math.prod(size or 0 for size in kind.shape):
        raise ValueError("its elements do not fill its shape")
    nested = np.array(values, object).reshape([size or 0 for size in kind.shape]).tolist()
    return call("torch.tensor", literal(nested), f"dtype={dtype}")


def _number(text: str) -> bool | int | float:
    if text in ("true", "false"):
        return text == "true"
    return int(text, 0) if re.fullmatch(r"-?(\d+|0x\w+)", text) else float(text)


def element(word: str, dtype_name: str) -> object:
    dtype = dtype_named(dtype_name)
    if word.startswith("0x") and dtype.kind not in "iu":
        return np.array(int(word, 16), f"u{dtype.itemsize}").view(dtype).item()
    value = _number(word)
    # MLIR prints the largest f32 rounded up, and torch refuses that as an overflow.
    return np.array(value, dtype).item() if dtype.kind == "f" and abs(value) > 1e38 else value
