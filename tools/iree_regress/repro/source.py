"""Reading a program's text in bounded memory, however it was saved."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from iree_regress.faults import Fault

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
    comments, untidy, number, at_start = [], False, 0, True
    for raw in pieces(path):
        if number == 0 and b"\0" in raw[:8]:
            raise Fault(f"{path}: not UTF-8 text; if it is UTF-16, save it as UTF-8")
        piece = tidy(raw)
        untidy |= piece != raw
        for line in piece.splitlines(keepends=True):
            number += at_start
            if at_start and b"//" in line[:4096]:
                comments.append((number, line.decode(errors="replace").rstrip()))
            at_start = line.endswith(b"\n")
    return Scan(comments, untidy)


def write_tidy_copy(path: Path, copy: Path) -> None:
    with copy.open("wb") as file:
        file.writelines(map(tidy, pieces(path)))
