"""MLIR's generic form, in which the ops of every dialect and release have one syntax.

Only what MLIR itself printed is read here.
"""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from iree_regress.reducing.program.ir import Block, Op, Value, new_id

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_TOKEN = re.compile(rf"{_STRING}|->|>=(?= )|<=(?= )|[][(){{}}<>,]")
_HEAD = re.compile(r'\s*(?:(%[^"]*) = )?"([^"]+)"\(([^)]*)\)(\[[^\]]*\])?')
_LABEL = re.compile(r"\s*(\^\w+)")
_ENTRY = re.compile(rf"({_STRING}|[^\s=]+)(?: = )?")
_SPACE = re.compile(r"(?:\s+|//.*)*")


def read(text: str) -> Op:
    """Raises ValueError for text that is not in generic form."""
    return _Reader(text).module()


def split_list(text: str) -> list[str]:
    """The items of one bracketed list."""
    return _Reader(text).items()


def write(module: Op) -> list[tuple[str, int]]:
    """Each line, with the id of the op that it belongs to."""
    numbers: dict[int, int] = {}

    def names(values: Sequence[Value]) -> list[str]:
        return [f"%{numbers.setdefault(value.id, len(numbers))}" for value in values]

    def lines(op: Op) -> Iterator[tuple[str, int]]:
        line = f"{', '.join(names(op.results))} = " if op.results else ""
        line += f'"{op.name}"({", ".join(names(op.operands))}){op.successors}'
        line += f" <{_dictionary(op.properties)}>" if op.properties else ""
        for position, region in enumerate(op.regions):
            yield line + (", {" if position else " ({"), op.id
            for block in region:
                typed = zip(names(block.arguments), block.arguments, strict=True)
                yield f"{block.label}({', '.join(f'{n}: {v.type}' for n, v in typed)}):", op.id
                for inner in block.ops:
                    yield from lines(inner)
            line = "}"
        line += ")" if op.regions else ""
        line += f" {_dictionary(op.attributes)}" if op.attributes else ""
        yield f"{line} : {function_type(op.operands, op.results)}", op.id

    return list(lines(module))


def text_of(module: Op) -> str:
    return "".join(f"{line}\n" for line, _ in write(module))


def function_type(inputs: Sequence[Value], outputs: Sequence[Value]) -> str:
    return " -> ".join(f"({', '.join(v.type for v in values)})" for values in (inputs, outputs))


def _dictionary(entries: Mapping[str, str]) -> str:
    pairs = (f"{name} = {text}" if text else name for name, text in entries.items())
    return f"{{{', '.join(pairs)}}}"


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.spellings: dict[int, str] = {}

    def module(self) -> Op:
        return self._linked(self._op(), ChainMap())

    def items(self) -> list[str]:
        """Of the list whose bracket opens here."""
        found, depth, start = [], 0, self.at + 1
        for token in _TOKEN.finditer(self.text, self.at):
            mark = self.text[token.start()] if token.end() - token.start() == 1 else "-"
            depth += (mark in "([{<") - (mark in ")]}>")
            if depth == 0 or (depth, mark) == (1, ","):
                found.append(self.text[start : token.start()].strip())
                start = self.at = token.end()
            if depth == 0:
                return list(filter(None, found))
        raise self._lost()

    def _op(self) -> Op:
        if not (head := _HEAD.match(self.text, self.at)):
            raise self._lost()
        self.at = head.end()
        properties = self._entries() if self._take("<") else {}
        self._take(">")
        regions = []
        if self._take("("):
            while not self._take(")"):
                regions.append(self._region())
                self._take(",")
        attributes = self._entries() if self._sees("{") else {}
        if not (self._take(":") and self._sees("(")):
            raise self._lost()
        operands = zip(re.findall(r"%[^\s,]+", head[3]), self.items(), strict=True)
        self._take("->")
        types = self.items() if self._sees("(") else [self._rest_of_line()]
        defined = [
            f"{name}#{n}" if count else name
            for name, count in re.findall(r"(%[^\s,:]+)(?::(\d+))?", head[1] or "")
            for n in range(int(count or 1))
        ]
        return Op(
            head[2],
            tuple(self._value(*pair) for pair in operands),
            tuple(self._value(*pair) for pair in zip(defined, types, strict=True)),
            properties,
            attributes,
            tuple(regions),
            head[4] or "",
        )

    def _region(self) -> tuple[Block, ...]:
        blocks = []
        self._take("{")
        while not self._take("}"):
            name, arguments = "^bb0", []
            if label := _LABEL.match(self.text, self.at):
                name, self.at = label[1], label.end()
                typed = self.items() if self._sees("(") else []
                arguments = [self._value(*item.split(": ", 1)) for item in typed]
                self._take(":")
            ops = []
            while not (self._sees("}") or self._sees("^")):
                ops.append(self._op())
            blocks.append(Block(name, tuple(arguments), tuple(ops)))
        return tuple(blocks)

    def _entries(self) -> dict[str, str]:
        matches = filter(None, map(_ENTRY.match, self.items()))
        return {match[1]: match.string[match.end() :] for match in matches}

    def _value(self, spelling: str, type: str) -> Value:
        value = Value(new_id(), type)
        self.spellings[value.id] = spelling
        return value

    def _linked(self, op: Op, visible: ChainMap[str, Value]) -> Op:
        """Names repeat between regions, and a use may stand before its definition."""
        regions = []
        for region in op.regions:
            defined = [value for block in region for value in block.arguments]
            defined += [value for block in region for inner in block.ops for value in inner.results]
            scope = visible.new_child({self.spellings[value.id]: value for value in defined})
            regions.append(
                tuple(replace(b, ops=tuple(self._linked(o, scope) for o in b.ops)) for b in region)
            )
        operands = tuple(visible[self.spellings[use.id]] for use in op.operands)
        return replace(op, operands=operands, regions=tuple(regions))

    def _sees(self, mark: str) -> bool:
        if space := _SPACE.match(self.text, self.at):
            self.at = space.end()
        return self.text.startswith(mark, self.at)

    def _take(self, mark: str) -> bool:
        found = self._sees(mark)
        self.at += len(mark) * found
        return found

    def _rest_of_line(self) -> str:
        start, self.at = self.at, self.text.index("\n", self.at)
        return self.text[start : self.at]

    def _lost(self) -> ValueError:
        return ValueError(f"unexpected text: {self.text[self.at : self.at + 60]!r}")
