"""From text to ops, in the generic form or an op's own, and in any release's spelling.

The generic form is read exactly. Of a custom form, only what all dialects share is known: the
results, the values that it names, its attributes and regions, and the types at its end. IREE's own
parser would drop the names of values, and refuses ops whose operands have changed.
"""

import re
from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import replace

from iree_regress.mlir.ir import Block, Op, Value, new_id
from iree_regress.mlir.scanner import STRING, VALUE, Scanner, split

_VALUES = rf"{VALUE}(?::\d+)?(?:\s*,\s*{VALUE}(?::\d+)?)*+"
_HEAD = re.compile(
    rf"(?:(?P<results>{_VALUES})\s*=\s*)?"
    r'(?:"(?P<generic>[^"\n]++)"\s*(?=\()|(?P<custom>[a-z_]\w*+\.[\w.$]++|(?:return|call)\b))'
)
_REGION = re.compile(rf"\{{\s*(?:\^|{_HEAD.pattern}(?!\s*[=,}}]))")
_WORD = re.compile(rf"{STRING}|{_VALUES}|->|[!#@^]?[\w$.]+|.", re.DOTALL)
_LABEL = re.compile(r"\^[\w$.-]+")
_RESULT = re.compile(rf"({VALUE})(?::(\d{{1,5}}))?")
_OPERAND = re.compile(rf"{STRING}|({VALUE})")
_CONVERSION = re.compile(r"\s(?:to|into)\s")


def read_module(text: str) -> Op:
    """One op in generic form, with all that it holds. Raises ValueError for other text."""
    reader = _Reader(text, str)
    if not reader.sees('"'):
        raise reader.unexpected()
    return _linked(reader.op(), ChainMap())


def read_region(
    text: str, arguments: Sequence[Value], expand: Callable[[str], str]
) -> tuple[Block, ...]:
    """`text` is without its braces, `arguments` are those that a custom form gives its first
    block, and `expand` writes out the aliases in a type."""
    region = _Reader(f"{{{text}\n}}", expand).region(tuple(arguments))
    return _linked(Op("", regions=(region,)), ChainMap()).regions[0]


class _Reader(Scanner):
    def __init__(self, text: str, expand: Callable[[str], str]) -> None:
        super().__init__(text)
        self.expand = expand

    def op(self) -> Op:
        if not (head := self.match(_HEAD)):
            raise self.unexpected()
        names = [
            f"{name}#{n}" if count else name
            for name, count in _RESULT.findall(head["results"] or "")
            for n in range(int(count or 1))
        ]
        if head["generic"]:
            return self._generic(head["generic"], names)
        return self._custom(head["custom"], names)

    def region(self, arguments: tuple[Value, ...] = ()) -> tuple[Block, ...]:
        blocks = []
        self.expect("{")
        while not self.take("}"):
            if label := self.match(_LABEL):
                pairs = [item.partition(":") for item in self.items()] if self.sees("(") else []
                types = [Scanner(type).type() for _, _, type in pairs]
                arguments = self._values([name.strip() for name, _, _ in pairs], types)
                self.expect(":")
            ops = []
            while not (self.sees("}") or self.sees("^")):
                ops.append(self.op())
            blocks.append(Block(label[0] if label else "^bb0", arguments, tuple(ops)))
        return tuple(blocks)

    def _generic(self, name: str, results: list[str]) -> Op:
        operands = self.items()
        successors = f"[{self.bracketed()}]" if self.sees("[") else ""
        properties = Scanner(self.bracketed()).dictionary() if self.sees("<") else {}
        regions = []
        if self.take("("):
            while not self.take(")"):
                regions.append(self.region())
                self.take(",")
        attributes = self.dictionary()
        self.expect(":")
        inputs, outputs = self.function_type()
        location = self.location()
        typed = self._values(operands, inputs), self._values(results, outputs)
        return Op(
            name, *typed, properties, attributes, tuple(regions), successors, location=location
        )

    def _custom(self, name: str, results: list[str]) -> Op:
        """It goes on up to the next op, label or closing brace."""
        attributes: dict[str, str] = {}
        regions: list[tuple[Block, ...]] = []
        if name == "torch.operator" and (carried := self.match(_WORD)):
            attributes["name"] = carried[0]  # It would pass for the start of a generic op.
        text: list[str] = []
        types: list[str] = []
        words = text
        while True:
            start = self.at
            self.location()
            if self.sees("}") or _HEAD.match(self.text, self.at) or self._sees_block():
                break
            words.append(" " * (self.at > start))
            start = self.at
            if _REGION.match(self.text, start):
                regions.append(self.region())
            elif self.sees("{"):
                attributes |= {key: self.expand(v) for key, v in self.dictionary().items()}
            elif self.text.startswith(("(", "[", "<"), start):
                self.bracketed()
                words.append(self.text[start : self.at])
            elif not (word := self.match(_WORD)):
                raise self.unexpected()
            elif word[0] in (":", "->"):
                words = types = []
            else:
                words.append(word[0])
        written = "".join(text).strip()
        operands = tuple(Value(new_id(), "", v) for v in _OPERAND.findall(written) if v)
        produced = self.expand("".join(types).strip())
        if name in ("arith.cmpf", "arith.cmpi"):  # They spell the type of their operands.
            produced = re.sub(r"(bf|f|[su]?i|index)(\d\w*)?(?=>?$)", "i1", produced)
        typed = self._values(results, _result_types(produced, len(results)))
        return Op(name, operands, typed, {}, attributes, tuple(regions), text=written)

    def _sees_block(self) -> bool:
        """A label in a branch has no colon of its own after it."""
        ahead = Scanner(self.text, self.at)
        if not ahead.match(_LABEL):
            return False
        if ahead.sees("("):
            ahead.bracketed()
        return ahead.sees(":")

    def _values(self, names: Sequence[str], types: Sequence[str]) -> tuple[Value, ...]:
        if len(names) != len(types):
            raise self.unexpected()
        pairs = zip(names, types, strict=True)
        return tuple(Value(new_id(), self.expand(type), name) for name, type in pairs)


def _result_types(text: str, count: int) -> list[str]:
    """Results come last in a custom form. The type of one that it leaves out is empty."""
    first, *converted = _CONVERSION.split(text)
    text = converted[-1] if converted and not converted[-1].startswith("#") else first
    types = [""] * count + split(text[1:-1] if text.startswith("(") else text, ",")
    return types[len(types) - count :]


def _linked(op: Op, visible: ChainMap[str, Value]) -> Op:
    """Names repeat between regions, and a use may stand before its definition."""
    regions = []
    for region in op.regions:
        defined = [value for block in region for value in block.arguments]
        defined += [value for block in region for inner in block.ops for value in inner.results]
        scope = visible.new_child({value.name.removesuffix("#0"): value for value in defined})
        regions.append(
            tuple(replace(b, ops=tuple(_linked(o, scope) for o in b.ops)) for b in region)
        )
    operands = tuple(visible.get(use.name.removesuffix("#0"), use) for use in op.operands)
    return replace(op, operands=operands, regions=tuple(regions))
