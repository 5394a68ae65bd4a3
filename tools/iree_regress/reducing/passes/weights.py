"""One repeated element in the place of a constant's data."""

import itertools
from collections.abc import Collection, Iterator
from functools import partial

from iree_regress.mlir.ir import Op, rewrite
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.passes.attempts import Attempt, chunks

DATA_ENTRIES = ("value", "initial_value")
_READABLE_LENGTH = 100


def splat_weights(candidate: Candidate) -> Iterator[Attempt]:
    def splatted(ids: Collection[int]) -> Candidate:
        module = rewrite(candidate.module, lambda op: [(op.id in ids and _splat(op)) or op])
        return candidate.edited(module)

    for ids in chunks([op.id for op in candidate.module.walk() if _splat(op)]):
        yield Attempt(ids, partial(splatted, ids))


def splat_all_weights(candidate: Candidate) -> Iterator[Attempt]:
    """One try, before the cuts: with its weights, each try of a whole model is slow."""
    return itertools.islice(splat_weights(candidate), 1)


def _splat(op: Op) -> Op | None:
    for name in DATA_ENTRIES:
        text = op.entries.get(name, "")
        is_long = text.startswith("dense<") and len(text) > _READABLE_LENGTH
        if not (is_long or text.startswith("dense_resource<")):
            continue
        type = text[text.rfind("> : ") + 4 :]
        if tensor := TensorType.of(type):
            return op.with_entry(name, f"dense<{_element(tensor.element)}> : {type}")
    return None


def _element(type: str) -> str:
    if type.startswith("complex"):
        return "(2.0, 0.0)"
    # A float of 0 or 1 would be folded away with its user; an integer may be an index.
    return "2.0" if type.startswith(("f", "bf")) else "true" if type == "i1" else "0"
