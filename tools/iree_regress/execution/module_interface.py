"""The functions that a compiled module exports, read from its FlatBuffer.

The fields are those of IREE's bytecode_module_def.fbs, which are the same in every release.
"""

import struct
import zipfile
from dataclasses import dataclass
from pathlib import Path

_NAME, _EXPORTS, _SIGNATURES = 0, 7, 8


@dataclass(frozen=True)
class Export:
    name: str
    arguments: str
    """A letter each: r for a buffer; i, I, f, F for i32, i64, f32, f64."""
    results: str
    reflection: dict[str, str]

    @property
    def takes_fences(self) -> bool:
        return self.reflection.get("iree.abi.model") == "coarse-fences"


@dataclass(frozen=True)
class Interface:
    name: str
    exports: dict[str, Export]


@dataclass(frozen=True)
class _Table:
    data: bytes
    start: int

    def _unpack(self, layout: str, at: int) -> int:
        return int(struct.unpack_from(layout, self.data, at)[0])

    def _field(self, index: int) -> int | None:
        vtable = self.start - self._unpack("<i", self.start)
        slot = 4 + 2 * index
        offset = self._unpack("<H", vtable + slot) if slot < self._unpack("<H", vtable) else 0
        return self.start + offset if offset else None

    def _vector(self, index: int) -> tuple[int, int]:
        if (at := self._field(index)) is None:
            return 0, 0
        at += self._unpack("<I", at)
        return at + 4, self._unpack("<I", at)

    def integer(self, index: int) -> int:
        return 0 if (at := self._field(index)) is None else self._unpack("<i", at)

    def string(self, index: int) -> str:
        start, length = self._vector(index)
        return self.data[start : start + length].decode(errors="replace")

    def tables(self, index: int) -> list["_Table"]:
        start, length = self._vector(index)
        places = range(start, start + 4 * length, 4)
        return [_Table(self.data, at + self._unpack("<I", at)) for at in places]


def read_interface(module: Path) -> Interface:
    """Raises ValueError for a file that is not a bytecode module."""
    try:
        if zipfile.is_zipfile(module):
            with zipfile.ZipFile(module) as archive:
                data = archive.read("module.fb")
        else:
            data = module.read_bytes()
        # A size may come before the root's offset; the identifier comes after it.
        root_at = data.index(b"IREE", 4, 16) - 4
        root = _Table(data, root_at + struct.unpack_from("<I", data, root_at)[0])
        signatures = root.tables(_SIGNATURES)
        exports = [_export(e.string(0), signatures[e.integer(1)]) for e in root.tables(_EXPORTS)]
        return Interface(root.string(_NAME), {export.name: export for export in exports})
    except (OSError, LookupError, struct.error, zipfile.BadZipFile) as error:
        raise ValueError(error) from None


def _export(name: str, signature: _Table) -> Export:
    arguments, _, results = signature.string(0)[1:].replace("v", "").partition("_")
    reflection = {entry.string(0): entry.string(1) for entry in signature.tables(1)}
    return Export(name, arguments, results, reflection)
