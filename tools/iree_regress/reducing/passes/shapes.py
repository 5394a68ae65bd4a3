"""Shrinking a size wherever it stands, so that the shapes go on fitting each other."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from iree_regress.mlir.ir import Op, Value, rewrite
from iree_regress.mlir.resources import RESOURCE
from iree_regress.mlir.tensor_types import TensorType, renumbered, resized, sizes_in
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.passes.attempts import Attempt
from iree_regress.reducing.passes.weights import DATA_ENTRIES

Sizes = Mapping[int, int]

_TYPE_ENTRIES = ("function_type", "type")
_SIZE_ENTRIES = ("static_sizes", "static_output_shape", "slice_sizes", "limit_indices")
# Older releases let a slice reach past the end, and later ones would refuse the result.
_SLICED_OPERAND = {"tensor.extract_slice": 0, "tensor.insert_slice": 1}
# The torch dialect's verifier does not compare shapes with each other.
_TORCH_RESHAPE = re.compile(r"torch\..*(view|reshape|flatten)")
_TORCH_ARITHMETIC = re.compile(
    r"torch\.operator|torch\..*(cat|conv|pool|slice|split|chunk|pad|repeat|tile|range|linspace|fold"
    r"|upsample|interpolate|narrow|select\.int|stack|unbind|strided|shuffle|topk|diag|col|fft|group)"
)
# Up to here, an integer in a torch list may as well be an axis.
_HIGHEST_AXIS = 4


def shrink_shapes(candidate: Candidate) -> Iterator[Attempt]:
    present = {size for value in _values(candidate.module) for size in sizes_in(value.type)}
    for old in sorted(present, reverse=True):
        for new in sorted({n for n in (2, 16, old // 2) if 2 <= n < old}):
            # A reshape ties a size to its multiples.
            multiples = {size: size // old * new for size in present if size % old == 0 < size}
            for sizes in ({old: new}, multiples):
                yield Attempt(frozenset(sizes.items()), partial(_shrunk, candidate, sizes))


def _values(module: Op) -> Iterator[Value]:
    for op in module.walk():
        yield from op.results
        for block in op.blocks:
            yield from block.arguments


def _shrunk(candidate: Candidate, sizes: Sizes) -> Candidate | None:
    blobs = dict(candidate.blobs)
    listed = _listed_sizes(candidate.module, sizes)
    if listed is None or not all(_stays_consistent(op, sizes) for op in candidate.module.walk()):
        return None

    def typed(values: tuple[Value, ...]) -> tuple[Value, ...]:
        return tuple(replace(value, type=resized(value.type, sizes)) for value in values)

    def data(text: str) -> str:
        content, colon, type = text.rpartition(" : ")
        old, new = TensorType.of(type), TensorType.of(resized(type, sizes))
        if not (old and new) or old == new:
            return text
        if (name := RESOURCE.match(content)) and (digits := candidate.blobs.get(name[1])):
            blobs[name[1]] = bytes(digits[:8]) + _cropped_hex(digits[8:], old, new)
        elif content.startswith('dense<"0x'):
            content = f'dense<"0x{_cropped_hex(content[9:-2].encode(), old, new).decode()}">'
        elif content.startswith("dense<["):
            elements = np.array(re.findall(r"\(.*?\)|[^][,\s]+", content[6:-1]))
            corner = elements.reshape(_static(old))[new.corner].tolist()
            content = "dense<{}>".format(json.dumps(corner).replace('"', ""))
        return content + colon + resized(type, sizes)

    def shrink(op: Op) -> list[Op]:
        for name, text in op.entries.items():
            if name in _TYPE_ENTRIES:
                op = op.with_entry(name, resized(text, sizes))
            elif name in _SIZE_ENTRIES and text.startswith("array<i64: "):
                op = op.with_entry(name, f"array<i64: {renumbered(text[11:], sizes)}")
            elif name in DATA_ENTRIES:
                number = f"{sizes[listed[op.id]]} : i64" if op.id in listed else None
                op = op.with_entry(name, number or data(text))
        op = op.with_blocks(lambda block: replace(block, arguments=typed(block.arguments)))
        return [replace(op, operands=typed(op.operands), results=typed(op.results))]

    try:
        return replace(candidate, module=rewrite(candidate.module, shrink), blobs=blobs)
    except ValueError:  # Elements of less than a byte cannot be cropped.
        return None


def _static(tensor: TensorType) -> list[int]:
    return [size or 0 for size in tensor.shape]


def _cropped_hex(digits: bytes | memoryview, old: TensorType, new: TensorType) -> bytes:
    elements = np.frombuffer(digits, np.uint16).reshape(*_static(old), -1)
    return bytes(elements[new.corner].tobytes())


def _listed_sizes(module: Op, sizes: Sizes) -> dict[int, int] | None:
    """The torch constants that spell these sizes; None if one may mean something else too."""
    users: dict[Value, set[str]] = {}
    for op in module.walk():
        for value in op.operands:
            users.setdefault(value, set()).add(op.name)
    listed = {}
    for op in module.walk():
        if (
            op.name == "torch.constant.int"
            and (size := int(op.entries["value"].split()[0])) in sizes
        ):
            names = users.get(op.results[0], set())
            if "torch.prim.ListConstruct" in names:
                if len(names) > 1 or size <= _HIGHEST_AXIS:
                    return None
                listed[op.id] = size
    return listed


def _stays_consistent(op: Op, sizes: Sizes) -> bool:
    types = [value.type for value in (*op.operands, *op.results)]
    if all(resized(type, sizes) == type for type in types):
        return True
    if op.name in _SLICED_OPERAND:
        return _slice_fits(op, sizes)
    if _TORCH_RESHAPE.match(op.name):
        return len({math.prod(sizes_in(resized(types[end], sizes))) for end in (0, -1)}) == 1
    return not _TORCH_ARITHMETIC.match(op.name)


def _slice_fits(op: Op, sizes: Sizes) -> bool:
    def numbers(name: str) -> list[int]:
        return list(map(int, re.findall(r"(?<=[ [])-?\d+", op.entries.get(f"static_{name}", ""))))

    whole = TensorType.of(resized(op.operands[_SLICED_OPERAND[op.name]].type, sizes))
    counts = [sizes.get(count, count) for count in numbers("sizes")]
    axes = zip(
        whole.shape if whole else (), numbers("offsets"), counts, numbers("strides"), strict=False
    )
    # A dynamic one is a negative number.
    return all(
        size is None or min(offset, count, stride) < 0 or offset + (count - 1) * stride < size
        for size, offset, count, stride in axes
    )
