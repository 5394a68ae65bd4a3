"""Programs in a report's text, set apart from logs, fragments and IR dumps.

Code fences are not relied on, since a page pasted from a browser has none.
"""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from iree_regress.mlir.scanner import STRING_OR_COMMENT

FENCED = re.compile(r"^[ \t]*```[^\n]*\n(.*?)^[ \t]*```", re.MULTILINE | re.DOTALL)
_BOUNDARY = "```"
_MODULE = r'(?:builtin\.)?module\s*(?:@|\{|attributes\b)|"builtin\.module"'
_ITEM = re.compile(
    rf"\s*(?:(?P<module>{_MODULE})|(?P<alias>[#!][\w$.]+\s*=\s*\S)|(?P<resources>\{{-#)"
    r'|"?(?:func\.func|util\.(?:func|global|initializer)|(?:hal|flow|stream)\.executable'
    r'|(?:ml_program|memref)\.global)(?:"\(|\s.*[@{]))'
)
_HAS_CODE = re.compile(r"(?<![#!\w])[a-z]+\.(?:func|executable|initializer)\b")
_LOOSE_OP = re.compile(r'\s*%[\w:]+ = "?[a-z_]+\.[\w.]+')
_DUMP_BANNER = re.compile(r"IR Dump (After|Before)|see current operation")
_INSIDE_A_DISPATCH = re.compile(r"hal\.interface\.|dispatch\.tensor")


class ProgramKind(IntEnum):
    """The likelier to be the report's input, the earlier."""

    PROGRAM = 0
    DUMP = 1
    DISPATCH = 2
    """A kernel without its executable, which only iree-opt takes."""


@dataclass(frozen=True)
class InlineProgram:
    line: int
    text: str
    kind: ProgramKind


def opens_with_ir(head: str, suffixes: Sequence[str]) -> bool:
    """Whether a file is one program, as opposed to a report or a log that has some in it."""
    if suffixes[-1:] == [".md"] or re.search(r"^(// -----|```)", head, re.MULTILINE):
        return False
    code = re.search(r"^[ \t]*(?!//)\S.{0,500}", head, re.MULTILINE)
    if not code or not _ITEM.match(code[0]):
        return False
    # A pasted page may open with its program, and go on with the command and the error.
    return ".mlir" in suffixes or not re.search(
        r"^(?![ \t]*+//).{0,300}(iree-compile|error:)", head, re.M
    )


def find_programs(text: str) -> tuple[list[InlineProgram], list[int]]:
    """The programs, and the line at which each fragment starts."""
    numbers, lines = _plain_lines(text)
    ends = _item_ends(lines)
    programs, fragments = [], []
    at = 0
    while at < len(lines):
        end = _end_of_program(lines, ends, at)
        body = textwrap.dedent("\n".join(lines[at:end])) + "\n"
        if end > at and _HAS_CODE.search(body):
            kind = _kind(body, lines[max(at - 2, 0) : at])
            programs.append(InlineProgram(numbers[at], _without_lost_locations(body), kind))
        elif _LOOSE_OP.match(lines[at]) and not _is_echo(lines, at):
            fragments.append(numbers[at])
            end = at + 1
            while end < len(lines) and re.match(r"\s+\S|[%}^]|return", lines[end]):
                end += 1
        at = max(end, at + 1)
    return programs, fragments


def _plain_lines(text: str) -> tuple[list[int], list[str]]:
    """Without quote marks, and with each fence on a line of its own."""
    numbers, lines = [], []
    for number, line in enumerate(text.split("\n"), 1):
        line = re.sub(r"^(?:[ \t]*+>)+ ?(?=\s|[\w%#!}`]|$)", "", line)
        line = re.sub(r"^\s*+`([^`]++)`?\s*+$|^([^`]*\})`\s*+$", r"\1\2", line)
        for index, part in enumerate(re.split(r"(?:```+|~~~+)(?:[\w+-]+\s*$)?|</?pre>", line)):
            parts = [_BOUNDARY, part] if index else [part]
            numbers += [number] * len(parts)
            lines += parts
    return numbers, lines


def _item_ends(lines: Sequence[str]) -> dict[int, int]:
    """For each line whose brackets all close again, the line after that."""
    ends: dict[int, int] = {}
    waiting: list[tuple[int, int]] = []
    depth = 0
    for number, line in enumerate(lines):
        if line == _BOUNDARY or _is_echo(lines, number):
            waiting.clear()
            continue
        code = STRING_OR_COMMENT.sub("", line)
        waiting.append((number, depth))
        depth += sum(map(code.count, "({[")) - sum(map(code.count, ")}]"))
        if _goes_on(code, lines[number + 1 : number + 2]):
            continue
        while waiting and waiting[-1][1] >= depth:
            ends[waiting.pop()[0]] = number + 1
    return ends


def _goes_on(code: str, following: Sequence[str]) -> bool:
    continued = bool(following) and re.match(r"\s*(->|\{(?!-#)|attributes\b|>\s*$)", following[0])
    return bool(continued) or code.rstrip().endswith(("->", ",", "=", "<"))


def _end_of_program(lines: Sequence[str], ends: dict[int, int], start: int) -> int:
    """Top-level items that follow each other are one program, unless a module stands by itself."""
    at = end = start
    has_module = has_code = False
    while at < len(lines):
        if at > start and re.fullmatch(r"\s*(//(?! -----).*)?", lines[at]):
            at += 1
            continue
        item = _ITEM.match(lines[at])
        if not item or at not in ends or (item["module"] and has_code):
            break
        if has_module and not (item["resources"] or lines[at].lstrip().startswith("#loc")):
            break
        has_module |= bool(item["module"])
        has_code |= not item["alias"]
        at = end = ends[at]
    return end


def _without_lost_locations(body: str) -> str:
    """People copy a module, and leave out the aliases of its locations that follow it."""
    defined = set(re.findall(r"^[ \t]*+(#loc\d*)\s*=", body, re.MULTILINE))
    return re.sub(r" loc\((#loc\d*)\)", lambda use: use[0] if use[1] in defined else "", body)


def _is_echo(lines: Sequence[str], at: int) -> bool:
    """A diagnostic repeats a line of the source, with a caret under it."""
    return at + 1 < len(lines) and lines[at + 1].strip(" ~") == "^"


def _kind(body: str, before: Sequence[str]) -> ProgramKind:
    if _INSIDE_A_DISPATCH.search(body) and not re.search(r"\.executable\s|\.workgroups", body):
        return ProgramKind.DISPATCH
    return ProgramKind.DUMP if any(map(_DUMP_BANNER.search, before)) else ProgramKind.PROGRAM
