"""Just enough of MLIR's text to read a straight-line function, in any release's spelling.

IREE's own parser would drop the names of values, and refuses ops whose operands have changed.
"""

import hashlib
import mmap
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from iree_regress.mlir import source

STRING = r'"(?:[^"\\\n]|\\.)*"'
VALUE = r"%[\w$.-]+(?:#\d+)?"
# Longer hex strings stay in the file, and their digest stands in for them.
INLINE_HEX_DIGITS = 512
_LONGEST_TYPE = 1000

_TOKEN = re.compile(rf"{STRING}|->|>=|[()\[\]{{}}<>,:\n]")
_FUNCTION = re.compile(rf"\b(?:func|util)\.func\s+(?:(\w+)\s+)?@([\w$.-]+|{STRING})\s*\(")
_OP_START = re.compile(
    rf'\s*(?:((?:{VALUE}(?::\d+)?[\s,]*)+)=\s*)?"?([a-z_]\w*\.[\w.]+|return|call)"?'
)


class Untranslatable(Exception):
    """No reference can be generated. The message names the op or the type."""


@dataclass(frozen=True)
class Op:
    name: str
    results: tuple[str, ...]
    operands: tuple[str, ...]
    text: str
    """What stands between the name and the types."""
    types: tuple[str, ...]
    """Of the results."""


@dataclass(frozen=True)
class Function:
    name: str
    public: bool
    arguments: dict[str, str]
    """The type of each, by its SSA name."""
    results: tuple[str, ...]
    body: str
    given_names: dict[int, str]
    """The iree.abi.name of each argument that has one, by position."""

    def ops(self) -> list[Op]:
        statements: list[str] = []
        for line in split(self.body, "\n"):
            if _OP_START.match(line) or not statements:
                statements.append(line)
            else:
                statements[-1] += f" {line}"
        return list(map(_op, statements))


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
    return without_comments(source.tidy(b"".join(parts)).decode(errors="replace"))


def without_comments(text: str) -> str:
    return re.sub(rf"({STRING})|//.*", lambda match: match[1] or "", text)


def without_type_aliases(text: str) -> str:
    aliases: dict[str, str] = {}

    def expand(part: str) -> str:
        return re.sub(r"![\w$.]+", lambda name: aliases.get(name[0], name[0]), part)

    for name, meaning in re.findall(r"^\s*(![\w$]+)\s*=\s*(.*\S)", text, re.MULTILINE):
        aliases[name] = expand(meaning)[:_LONGEST_TYPE]
    return expand(text) if aliases else text


def outside_brackets(text: str, start: int = 0) -> Iterator[re.Match[str]]:
    """Each separator and outermost bracket, up to a closing one that has no partner."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth -= token[0] in ")]}>"
        if depth <= 0:
            yield token
        if depth < 0:
            return
        depth += token[0] in "([{<"


def split(text: str, separator: str) -> list[str]:
    cuts = [token.span() for token in outside_brackets(text) if token[0] == separator]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    parts = (text[start:end].strip() for start, end in zip(starts, ends, strict=True))
    return [part for part in parts if part]


def closing(text: str, opening: int) -> int:
    """Where the bracket at `opening` closes; the text's end if it never does."""
    ends = (token.start() for token in outside_brackets(text, opening) if token[0] in ")]}>")
    return next(ends, len(text))


def functions(text: str) -> list[Function]:
    """Those that have a body."""
    found = []
    heads = list(_FUNCTION.finditer(text))
    for number, head in enumerate(heads, 1):
        rest = text[head.end() - 1 : heads[number].start() if number < len(heads) else len(text)]
        end = closing(rest, 0)
        braces = (token.start() for token in outside_brackets(rest, end + 1) if token[0] == "{")
        start = next((at for at in braces if not rest[:at].rstrip().endswith("attributes")), None)
        if start is None:
            continue
        written = [argument.partition(":") for argument in split(rest[1:end], ",")]
        arguments = {name.strip(): bare_type(kind) for name, _, kind in written}
        named = (re.search(r'iree\.abi\.name\s*=\s*"([^"]+)"', kind) for _, _, kind in written)
        names = {position: name[1] for position, name in enumerate(named) if name}
        body = rest[start + 1 : closing(rest, start)]
        results = _result_types(rest[end + 1 : start])
        public = head[1] != "private"
        found.append(Function(head[2].strip('"'), public, arguments, results, body, names))
    return found


def entry_function(text: str, entry: str | None = None) -> Function:
    """The one named, else `main`, else the first public one."""
    public = {function.name: function for function in functions(text) if function.public}
    if not public or (entry and entry not in public):
        raise Untranslatable(f"there is no public function{f' @{entry}' if entry else ''}")
    return public.get(entry or "main") or next(iter(public.values()))


def bare_type(text: str) -> str:
    return "".join(re.split(r"\{|\bloc\(", text)[0].split())


def _result_types(text: str) -> tuple[str, ...]:
    """From what stands between a function's arguments and its body."""
    text = text.partition("->")[2].strip() if text.lstrip().startswith("->") else ""
    listed = (
        text[1 : closing(text, 0)] if text.startswith("(") else text.partition(" attributes")[0]
    )
    return tuple(map(bare_type, split(listed, ",")))


def _op(statement: str) -> Op:
    if not (head := _OP_START.match(statement)):
        raise Untranslatable(f"cannot read '{statement[:60]}'")
    results: list[str] = []
    for name, count in re.findall(rf"({VALUE})(?::(\d{{1,4}}))?", head[1] or ""):
        results += [f"{name}#{n}" for n in range(int(count))] if count else [name]
    rest = re.sub(r"\sloc\(.*", "", statement[head.end() :])
    colons = [token.start() for token in outside_brackets(rest) if token[0] == ":"]
    text, signature = (rest[: colons[0]], rest[colons[0] + 1 :]) if colons else (rest, "")
    produced = "".join(split(signature, "->")[-1:])
    produced = produced[1:-1] if produced.startswith("(") else produced
    operands = re.findall(VALUE, re.sub(STRING, "", text))
    types = tuple(map(bare_type, split(produced, ",")))
    return Op(head[2], tuple(results), tuple(operands), text.strip(), types)
