"""What two programs with one bug have in common, whatever their shapes and names."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from iree_regress.mlir.ir import is_scaffolding
from iree_regress.mlir.scanner import without_comments

# A pattern and not the reader, since a log holds only scraps of a program.
_OP = re.compile(
    r'(?m)(?:^[ \t]*+|%[\w$.:#-]++ = )(?:torch\.operator |"torch\.operator"[^\n]*?name = )?'
    r'"?([a-z_]\w*+\.[\w.]++)"?(?=[\s(},])(?! =)'
)
_ELEMENT = re.compile(r"tensor<(?:\[[\d?, ]*+\], ?|(?:[\d?]++x)*+)([a-z]\w*+)")
_LOOPS = re.compile(r"iterator_types = \[([^\]]*+)\]")
_ONNX_ATTRIBUTE = re.compile(r"torch\.onnx\.(\w++) =")
_DYNAMIC = re.compile(r"tensor<[\d\[,x]*+\?")
_OVERLOAD = re.compile(r"^(torch\.\w+\.\w+)\..*")
# Beside an op of the same rarity.
_WEIGHT_OF_A_DETAIL = 0.4


@dataclass(frozen=True)
class Traits:
    ops: frozenset[str]
    """Those that do the work, at any depth."""
    details: frozenset[str]
    """Element types, kinds of loop, ONNX attributes, and whether a size is dynamic."""

    @property
    def stems(self) -> frozenset[str]:
        """The ops without their overloads: `torch.aten.pow`."""
        return frozenset(_OVERLOAD.sub(r"\1", op) for op in self.ops)

    @property
    def every(self) -> frozenset[str]:
        return self.ops | self.stems | self.details


def traits_of(program: str) -> Traits:
    text = without_comments(program)
    loops = ("".join(re.findall(r"\b([pr])(?:arallel|eduction)", x)) for x in _LOOPS.findall(text))
    details = {
        *_ELEMENT.findall(text),
        *(f"loops {kinds}" for kinds in loops if "r" in kinds),
        *(f"attribute {name}" for name in _ONNX_ATTRIBUTE.findall(text)),
        *["dynamic"] * bool(_DYNAMIC.search(text)),
    }
    return Traits(frozenset(op_names(text)), frozenset(details))


def op_names(text: str) -> list[str]:
    return [name for name in _OP.findall(text) if not is_scaffolding(name)]


class Likeness:
    """Of two programs, from 0 to 1. A trait counts the more, the fewer repros have it."""

    def __init__(self, corpus: Iterable[Traits]) -> None:
        every = [traits.every for traits in corpus]
        self._programs = len(every)
        self._counts = Counter(trait for traits in every for trait in traits)

    def __call__(self, one: Traits, other: Traits) -> float:
        if one.stems.isdisjoint(other.stems):
            return 0.0
        details = one.details | other.details

        def weight(traits: frozenset[str]) -> float:
            return sum(
                math.log(2 + self._programs / (1 + self._counts[trait]))
                * (_WEIGHT_OF_A_DETAIL if trait in details else 1)
                for trait in sorted(traits)
            )

        return weight(one.every & other.every) / math.sqrt(weight(one.every) * weight(other.every))
