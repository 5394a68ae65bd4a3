"""The strings, comments and brackets of MLIR text, and a cursor that moves over them."""

import re
from collections.abc import Iterator

STRING = r'"(?:[^"\\\n]++|\\.)*+"'
VALUE = r"%[\w$.-]++(?:#\d+)?"

_BRACKET = re.compile(rf"{STRING}|->|<=|[][(){{}}<>]")
_BRACKET_OR_SEPARATOR = re.compile(rf"{_BRACKET.pattern}|[,:]")
_BRACE = re.compile(rf"{STRING}|[{{}}]")
# The end of the line closes a string too, or each quote of an unclosed one would read on to there.
STRING_OR_COMMENT = re.compile(rf"({STRING}?)|//.*")
_SPACE = re.compile(r"(?:\s+|//.*)*+")
_TYPE_NAME = re.compile(r"!?[\w$.]+")
_ENTRY = re.compile(rf"({STRING}|[^\s=]+)\s*(?:=\s*)?")
_LOCATION = re.compile(r"loc\s*(?=\()")
_ESCAPE = re.compile(rb'\\([0-9a-fA-F]{2}|["\\nt])')
_OPENING, _CLOSING = frozenset("([{<"), frozenset(")]}>")


def without_comments(text: str) -> str:
    return STRING_OR_COMMENT.sub(lambda match: match[1] or "", text) if "//" in text else text


def quoted(text: str) -> str:
    plain = range(0x20, 0x7F)
    data = text.encode(errors="replace")
    return (
        '"'
        + "".join(chr(b) if b in plain and b not in b'"\\' else f"\\{b:02X}" for b in data)
        + '"'
    )


def unquoted(name: str) -> str:
    """What a string, or a name that may be written as one, stands for."""

    def character(escape: re.Match[bytes]) -> bytes:
        if len(escape[1]) == 2:
            return bytes.fromhex(escape[1].decode())
        return {b"n": b"\n", b"t": b"\t"}.get(escape[1], escape[1])

    if not name.startswith('"'):
        return name
    return _ESCAPE.sub(character, name[1:-1].encode(errors="replace")).decode(errors="replace")


def _outermost(text: str, at: int) -> Iterator[tuple[str, int]]:
    """Each separator and closing bracket that no other bracket holds, with its position."""
    unclosed: list[str] = []
    while token := (_BRACKET if unclosed else _BRACKET_OR_SEPARATOR).search(text, at):
        start, at = token.span()
        if at - start > 2:  # A string, which is not worth a copy.
            continue
        mark = token[0]
        if mark in _OPENING:
            unclosed.append(mark)
        elif mark in _CLOSING and unclosed and (mark != ">" or unclosed[-1] == "<"):
            unclosed.pop()  # Any other `>` compares, as in an affine set.
        if not unclosed:
            yield mark, start


def split(text: str, separator: str) -> list[str]:
    """At each `,`, `:` or `->` outside brackets and strings."""
    cuts = [at for mark, at in _outermost(text, 0) if mark == separator]
    starts, ends = [0, *(at + len(separator) for at in cuts)], [*cuts, len(text)]
    parts = (text[start:end].strip() for start, end in zip(starts, ends, strict=True))
    return [part for part in parts if part]


def items(text: str) -> list[str]:
    """Of one bracketed list."""
    return Scanner(text).items()


class Scanner:
    """A method that does not find what it reads raises ValueError."""

    def __init__(self, text: str, at: int = 0) -> None:
        self.text, self.at = text, at

    def sees(self, mark: str) -> bool:
        if space := _SPACE.match(self.text, self.at):
            self.at = space.end()
        return self.text.startswith(mark, self.at)

    def take(self, mark: str) -> bool:
        found = self.sees(mark)
        self.at += len(mark) * found
        return found

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            raise self.unexpected()

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        self.sees("")
        if found := pattern.match(self.text, self.at):
            self.at = found.end()
        return found

    def bracketed(self) -> str:
        """What the bracket that opens here holds."""
        self.sees("")
        start = self.at
        if self.text[start : start + 1] in _OPENING:
            for _, end in _outermost(self.text, start):
                self.at = end + 1
                return self.text[start + 1 : end]
        raise self.unexpected()

    def braced(self) -> str:
        """As `bracketed`, for a region: it heeds braces alone, which is much quicker."""
        self.expect("{")
        start, depth = self.at, 1
        for token in _BRACE.finditer(self.text, start):
            first = self.text[token.start()]
            depth += (first == "{") - (first == "}")
            if not depth:
                self.at = token.end()
                return self.text[start : token.start()]
        raise self.unexpected()

    def items(self) -> list[str]:
        return split(self.bracketed(), ",")

    def dictionary(self) -> dict[str, str]:
        """Empty where none opens here. A unit attribute is the empty string."""
        entries = filter(None, map(_ENTRY.match, self.items())) if self.sees("{") else ()
        return {entry[1]: entry.string[entry.end() :] for entry in entries}

    def type(self) -> str:
        is_function = self.sees("(")
        start = self.at
        if is_function:
            self.function_type()
        elif not (name := self.match(_TYPE_NAME)):
            raise self.unexpected()
        elif self.sees("<"):
            self.bracketed()
        else:
            self.at = name.end()
        return self.text[start : self.at]

    def function_type(self) -> tuple[list[str], list[str]]:
        inputs = self.items()
        self.expect("->")
        return inputs, self.items() if self.sees("(") else [self.type()]

    def location(self) -> str:
        """What a `loc(...)` holds. Empty where none opens here."""
        return self.bracketed() if self.match(_LOCATION) else ""

    def unexpected(self) -> ValueError:
        return ValueError(f"unexpected text: {self.text[self.at : self.at + 60]!r}")
