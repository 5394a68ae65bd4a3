"""A program's outline, and the functions of its outermost module, in custom or generic form."""

import hashlib
import mmap
import re
import string
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from iree_regress.mlir import source
from iree_regress.mlir.ir import Block, Value, new_id
from iree_regress.mlir.reader import read_region
from iree_regress.mlir.scanner import STRING, VALUE, Scanner, items, unquoted, without_comments

# Longer hex strings stay in the file, and their digest stands in for them.
INLINE_HEX_DIGITS = 512
_LONGEST_TYPE = 10_000
_LONG_DATA = 4096

_DATA = re.compile(
    rb"(?<![0-9A-Fa-f])[0-9A-Fa-f]{%d,}+|(?<![][0-9eE+., -])[][0-9eE+., -]{%d,}[0-9]"
    % (_LONG_DATA, _LONG_DATA)
)
_LANDMARK = re.compile(
    r'(?=["{}!fu])(?:(?P<generic>"(?:func|util)\.func"\s*\(\s*\))'
    rf"|{STRING}|(?P<open>\{{)|(?P<close>\}})|(?P<alias>![\w$]++)\s*=\s*"
    rf"|\b(?:func|util)\.func\s+(?P<visibility>\w+\s*)?@(?P<name>[\w$.-]+|{STRING})\s*(?=\())"
)
_F64 = re.compile(r"f64>|xf64\b|\bto f64\b|%[\w$.-]++\s*+:\s*+f64\b")
_ALIAS = re.compile(r"![\w$.]+")
_NAMED = re.compile(rf"({VALUE})\s*(:|as\b)?")
_FIRST_LABEL = re.compile(r"\^[\w$.-]+\s*(?=\()")


class Untranslatable(Exception):
    """No reference can be generated. The message names the op or the type."""


@dataclass(frozen=True)
class Function:
    name: str
    public: bool
    arguments: dict[str, str]
    """The type of each, by its SSA name."""
    results: tuple[str, ...]
    given_names: dict[int, str]
    """The iree.abi.name of each argument that has one, by position."""
    body: str = field(repr=False)
    expand: Callable[[str], str] = field(repr=False, compare=False)

    def block(self) -> Block:
        """Its ops, which are only read now."""
        arguments = [Value(new_id(), type, name) for name, type in self.arguments.items()]
        try:
            first, *others = read_region(self.body, arguments, self.expand)
        except (ValueError, RecursionError) as error:
            raise Untranslatable(f"cannot read @{self.name}: {error}") from None
        if others:
            raise Untranslatable(f"@{self.name} has branches, such as {first.ops[-1].name}")
        return first


def outline(path: Path) -> str:
    """The program without its comments, and with `"@DIGEST"` for each long hex string."""
    if not path.stat().st_size:
        return ""
    parts, done, at = [], 0, 0
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        while (start := data.find(b'"0x', at)) >= 0 and (end := data.find(b'"', start + 1)) >= 0:
            at = end + 1
            if end - start > INLINE_HEX_DIGITS:
                with memoryview(data)[start + 3 : end] as digits:
                    digest = hashlib.sha256(digits).hexdigest()[:16]
                parts += [data[done:start], f'"@{digest}"'.encode()]
                done = at
        parts.append(data[done:])
    return _decoded(parts)


def without_data(path: Path) -> str:
    """The program for its types alone: the numbers of large constants never reach the memory."""

    def brackets_left_open(run: re.Match[bytes]) -> bytes:
        depth = run[0].count(b"[") - run[0].count(b"]")
        return b"[" * depth + b"0" + b"]" * -depth

    def shortened(piece: bytes) -> bytes:
        if len(piece) < _LONG_DATA:
            return piece
        is_hex = not piece.translate(None, string.hexdigits.encode())  # Quicker than the pattern.
        return b"0" if is_hex else _DATA.sub(brackets_left_open, piece)

    return "" if source.is_bytecode(path) else _decoded(list(map(shortened, source.pieces(path))))


def _decoded(parts: list[bytes]) -> str:
    return without_comments(source.tidy(b"".join(parts)).decode(errors="replace"))


def computes_in_f64(text: str) -> bool:
    """Anywhere, and not only in its signature. An attribute such as `1.0 : f64` does not count."""
    return bool(_F64.search(text))


def functions(text: str) -> list[Function]:
    """Those with a body, but for those of inner modules. `text` has no comments.

    The text need not be valid: the list ends before the first function that cannot be read.
    """
    aliases: dict[str, str] = {}

    def expand(type: str) -> str:
        return _ALIAS.sub(lambda name: aliases.get(name[0], name[0]), type)

    by_depth: dict[int, list[Function]] = {}
    scanner, depth = Scanner(text), 0
    while mark := _LANDMARK.search(text, scanner.at):
        scanner.at = mark.end()
        depth += bool(mark["open"]) - bool(mark["close"])
        try:
            if mark["alias"] and not depth:
                aliases[mark["alias"]] = expand(scanner.type())[:_LONGEST_TYPE]
            elif mark["generic"] or mark["name"]:
                found = by_depth.setdefault(depth, [])
                one = _custom(scanner, mark, expand) if mark["name"] else _generic(scanner, expand)
                found += [one] if one else []
        except (ValueError, KeyError, RecursionError):
            break  # To go on would read the rest once more for each bracket that never closes.
    return by_depth[min(by_depth)] if by_depth else []


def entry_function(text: str, entry: str | None = None) -> Function:
    """The one named, else `main`, else the first public one."""
    public = {function.name: function for function in functions(text) if function.public}
    if not public or (entry and entry not in public):
        raise Untranslatable(f"there is no public function{f' @{entry}' if entry else ''}")
    return public.get(entry or "main") or next(iter(public.values()))


def _custom(scanner: Scanner, head: re.Match[str], expand: Callable[[str], str]) -> Function | None:
    arguments, attributes, results = {}, [], []
    for item in map(Scanner, scanner.items()):
        name = item.match(_NAMED)
        arguments[name[1] if name else ""] = expand(item.type())
        attributes.append(item.dictionary())
    if scanner.take("->"):
        for item in map(Scanner, scanner.items()) if scanner.sees("(") else [scanner]:
            # The result of a util.func may be tied to an argument: `%x`, or `%x as TYPE`.
            tied = item.match(_NAMED)
            results.append(arguments[tied[1]] if tied and not tied[2] else expand(item.type()))
    if scanner.take("attributes"):
        scanner.braced()
    if not scanner.sees("{"):
        return None
    public = (head["visibility"] or "public").strip() == "public"
    names, body = _given_names(attributes), scanner.braced()
    return Function(unquoted(head["name"]), public, arguments, tuple(results), names, body, expand)


def _generic(scanner: Scanner, expand: Callable[[str], str]) -> Function | None:
    entries = Scanner(scanner.bracketed()).dictionary() if scanner.sees("<") else {}
    scanner.expect("(")
    body = scanner.braced()
    scanner.expect(")")
    entries = {unquoted(key): text for key, text in (entries | scanner.dictionary()).items()}
    if not body.strip():
        return None
    inputs, results = Scanner(expand(entries["function_type"])).function_type()
    start = Scanner(body)
    typed = start.items() if start.match(_FIRST_LABEL) else []
    names = [item.partition(":")[0].strip() for item in typed]
    attributes = [Scanner(item).dictionary() for item in items(entries.get("arg_attrs", "[]"))]
    return Function(
        unquoted(entries["sym_name"]),
        unquoted(entries.get("sym_visibility", "public")) == "public",
        dict(zip(names, inputs, strict=True)),
        tuple(results),
        _given_names(attributes),
        body,
        expand,
    )


def _given_names(attributes: list[dict[str, str]]) -> dict[int, str]:
    return {
        position: unquoted(name)
        for position, entries in enumerate(attributes)
        for key, name in entries.items()
        if unquoted(key) == "iree.abi.name"
    }
