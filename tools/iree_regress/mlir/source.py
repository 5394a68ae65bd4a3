"""Reading a program's text in bounded memory, however it was saved."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from iree_regress.system.faults import Fault

_PIECE = 1 << 20
_BYTECODE = b"ML\xefR"
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}".encode()


@dataclass(frozen=True)
class Scan:
    comments: list[tuple[int, str]]
    """Each line that holds a comment, with its number."""
    untidy: bool
    """It has a BOM, CRLF or no-break spaces, which IREE's tools must not see."""


def pieces(path: Path) -> Iterator[bytes]:
    """Lines as saved; one that is very long comes in several pieces."""
    with path.open("rb") as file:
        yield from iter(lambda: file.readline(_PIECE), b"")


def tidy(piece: bytes) -> bytes:
    piece = piece.removeprefix(codecs.BOM_UTF8)
    return piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(_NO_BREAK_SPACE, b" ")


def is_bytecode(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == _BYTECODE


def scan(path: Path) -> Scan:
    if is_bytecode(path):
        return Scan([], untidy=False)
    comments: list[tuple[int, str]] = []
    untidy, first, at_start = False, 1, True
    for index, raw in enumerate(blocks(path)):
        if index == 0 and b"\0" in raw[:8]:
            raise Fault(f"{path}: not UTF-8 text; if it is UTF-16, save it as UTF-8")
        block = tidy(raw).replace(b"\n" + codecs.BOM_UTF8, b"\n")
        untidy |= block != raw
        lines = block.split(b"\n")
        comments += [
            (number, line.decode(errors="replace").rstrip())
            for number, line in enumerate(lines, first)
            if b"//" in line[:4096] and (at_start or number > first)
        ]
        first, at_start = first + len(lines) - 1, not lines[-1]
    return Scan(comments, untidy)


def blocks(path: Path) -> Iterator[bytes]:
    """Many lines at a time, for speed. Only a very long line is cut."""
    with path.open("rb") as file:
        while block := file.read(_PIECE):
            yield block + file.readline(_PIECE)


def write_tidy_copy(path: Path, copy: Path) -> None:
    with copy.open("wb") as file:
        file.writelines(map(tidy, pieces(path)))
