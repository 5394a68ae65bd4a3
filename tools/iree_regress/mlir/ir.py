"""Ops, blocks and values. They never change, so edited programs share what they have in common."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

new_id = itertools.count().__next__

_SYMBOL = re.compile(r'@(?:"([^"]*)"|([\w$.-]+))')
_SCAFFOLDING = re.compile(
    r"(builtin|func)\.\w+|util\.(func|call)|\w+\.(return|yield|constant|const)|onnx\.Constant"
    r"|tensor\.(empty|dim)|linalg\.fill|torch_c\.\w+"
    r"|torch\.(constant\.\w+|prim\.\w+Construct|symbolic_int|bind_symbolic_shape|\w+\.literal)"
    r"|torch\.(operator|copy\.to_v?tensor|aten\.size\.int)"
)


@dataclass(frozen=True)
class Value:
    id: int
    """It outlives edits, also the one that makes the value an argument."""
    type: str
    """Empty where a custom form does not tell it."""
    name: str = field(default="", compare=False)
    """As the text that it was read from spells it."""


@dataclass(frozen=True)
class Block:
    label: str
    arguments: tuple[Value, ...]
    ops: tuple["Op", ...]


@dataclass(frozen=True, eq=False)
class Op:
    """Types and attributes stay as they were written; a unit attribute is the empty string."""

    name: str
    operands: tuple[Value, ...] = ()
    results: tuple[Value, ...] = ()
    properties: Mapping[str, str] = field(default_factory=dict)
    attributes: Mapping[str, str] = field(default_factory=dict)
    regions: tuple[tuple[Block, ...], ...] = ()
    successors: str = ""
    id: int = field(default_factory=new_id)
    text: str = ""
    """Of a custom form: what stands before its types, without attributes and regions."""
    location: str = ""
    """Of a generic form: what its `loc(...)` holds. It is never written back."""

    @property
    def blocks(self) -> list[Block]:
        return [block for region in self.regions for block in region]

    @property
    def body(self) -> Block:
        return self.regions[0][0]

    @property
    def entries(self) -> dict[str, str]:
        """Properties and attributes alike: which of the two holds a name differs by release."""
        return {**self.properties, **self.attributes}

    @property
    def symbol(self) -> str:
        return self.entries.get("sym_name", "").strip('"')

    @cached_property
    def captured(self) -> tuple[Value, ...]:
        """The values from outside that it, or anything in its regions, uses."""
        inner = [op for block in self.blocks for op in block.ops]
        own = {value.id for block in self.blocks for value in block.arguments}
        own.update(value.id for op in inner for value in op.results)
        used = [*self.operands, *(value for op in inner for value in op.captured)]
        return tuple(dict.fromkeys(value for value in used if value.id not in own))

    @cached_property
    def references(self) -> frozenset[str]:
        """The symbols that it, or anything in its regions, names."""
        texts = [text for text in self.entries.values() if not text.startswith("dense<")]
        own = {quoted or bare for text in texts for quoted, bare in _SYMBOL.findall(text)}
        return frozenset(own).union(*(op.references for b in self.blocks for op in b.ops))

    def walk(self) -> Iterator["Op"]:
        yield self
        for block in self.blocks:
            for op in block.ops:
                yield from op.walk()

    def with_entry(self, name: str, text: str | None) -> "Op":
        """Change an entry where it stands; None removes it."""
        kind = "properties" if name in self.properties else "attributes"
        entries = {**getattr(self, kind), name: text}
        kept = {key: value for key, value in entries.items() if value is not None}
        if kind == "properties":
            return replace(self, properties=kept)
        return replace(self, attributes=kept)

    def with_blocks(self, change: Callable[[Block], Block]) -> "Op":
        regions = tuple(tuple(map(change, region)) for region in self.regions)
        return replace(self, regions=regions) if regions else self


def rewrite(root: Op, change: Callable[[Op], Sequence[Op]]) -> Op:
    """Put what `change` gives in the place of each op under `root`, innermost first."""

    def in_block(block: Block) -> Block:
        ops = (new for op in block.ops for new in change(op.with_blocks(in_block)))
        return replace(block, ops=tuple(ops))

    return root.with_blocks(in_block)


def swap(root: Op, replacements: Mapping[int, Sequence[Op]]) -> Op:
    return rewrite(root, lambda op: replacements.get(op.id, [op]))


def substitute(root: Op, stand_ins: Mapping[int, Value]) -> Op:
    """Use other values in the place of some; a stand-in may have a stand-in itself."""

    def final(value: Value) -> Value:
        while value.id in stand_ins:
            value = stand_ins[value.id]
        return value

    return rewrite(root, lambda op: [replace(op, operands=tuple(map(final, op.operands)))])


def qualified_name(op: Op) -> str:
    """A torch.operator goes by the name that it carries."""
    return op.entries.get("name", op.name).strip('"') if op.name == "torch.operator" else op.name


def is_scaffolding(name: str) -> bool:
    """Whether such an op only holds or feeds others, as a function, a constant or a list does."""
    return bool(_SCAFFOLDING.fullmatch(name))


def working_ops(parent: Op, block: Block) -> tuple[Op, ...]:
    """Those of a block of `parent`, without the terminator."""
    last = block.ops[-1] if block.ops else None
    ends = last and parent.name != "builtin.module" and not last.results and not last.regions
    return block.ops[:-1] if ends else block.ops


def count_ops(module: Op) -> int:
    """At any depth, constants too; modules, functions and terminators do not count."""
    ops = (op for parent in module.walk() for b in parent.blocks for op in working_ops(parent, b))
    return sum(op.name != "builtin.module" and "function_type" not in op.entries for op in ops)
