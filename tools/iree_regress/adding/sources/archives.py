"""Unpacking a stranger's archive within limits."""

import bz2
import gzip
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any

from iree_regress.adding.sources.material import Material, SourceFile
from iree_regress.system.faults import Fault
from iree_regress.system.settings import size_setting

_HEAD = 262
_CHUNK = 1 << 20
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSED: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    ValueError,
    RuntimeError,  # an encrypted member, or a method that Python lacks
)


def size_limit() -> int:
    return size_setting("ADD_SIZE_LIMIT", 2_000_000_000)


def is_archive(path: Path) -> bool:
    head = _head(path)
    return head.startswith(_ZIP) or _is_tar(head) or bool(_decompressor(head))


def unpack(archive: SourceFile, material: Material) -> list[SourceFile]:
    """Its regular files, under numbers of our own. Links and devices are passed over."""
    unpacker, head = _Unpacker(archive, material), _head(archive.path)
    try:
        if head.startswith(_ZIP):
            return unpacker.zip()
        if opener := _decompressor(head):
            with opener(archive.path) as stream:
                if not _is_tar(stream.read(_HEAD)):
                    return unpacker.compressed_file(opener)
        return unpacker.tar()
    except (*_DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise  # Of this machine's disk, not of the archive.
        raise Fault(f"{archive.origin}: cannot be unpacked: {error}") from None


def store(stream: IO[bytes], origin: str, material: Material) -> Path:
    path = material.new_file()
    with path.open("wb") as file:
        while chunk := stream.read(_CHUNK):
            material.stored_bytes += len(chunk)
            _check_size(material.stored_bytes, origin)
            file.write(chunk)
    return path


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


def _is_tar(head: bytes) -> bool:
    return head[257:_HEAD] == b"ustar"


def _decompressor(head: bytes) -> Callable[[Path], Any] | None:
    return next((opener for magic, opener in _COMPRESSED.items() if re.match(magic, head)), None)


def _check_size(size: int, origin: str) -> None:
    if size > size_limit():
        raise Fault(
            f"{origin} comes to more than {size_limit():,} bytes; "
            "IREE_REGRESS_ADD_SIZE_LIMIT sets this limit"
        )


def _most_inflated(path: Path) -> int:
    """Deflate cannot do better, so a larger size is the end of a file that was cut short."""
    return 1032 * path.stat().st_size


class _TarMember(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """tarfile's hook for subclasses. It would read a long name or a pax header into memory."""
        if self.type in b"LKxXg" and self.size > _CHUNK:
            raise tarfile.TarError(f"it has a header of {self.size:,} bytes")
        return super()._proc_member(archive)  # type: ignore[misc]


class _Unpacker:
    def __init__(self, archive: SourceFile, material: Material) -> None:
        self.archive, self.material = archive, material
        self.members, self.declared = 0, material.stored_bytes

    def zip(self) -> list[SourceFile]:
        with zipfile.ZipFile(self.archive.path) as archive:
            for member in archive.infolist():
                self._admit(member.filename, member.file_size)
            regular = (m for m in archive.infolist() if not m.is_dir())
            return self.store((member.filename, archive.open(member)) for member in regular)

    def compressed_file(self, opener: Callable[[Path], Any]) -> list[SourceFile]:
        """It has no listing, so it is measured in a first pass that writes nothing."""
        origin, path = self.archive.origin, self.archive.path
        if opener is gzip.open:
            with path.open("rb") as file:  # It ends with its size modulo 2**32, a lower bound.
                file.seek(-4, os.SEEK_END)
                if (size := int.from_bytes(file.read(), "little")) <= _most_inflated(path):
                    _check_size(self.declared + size, origin)
        with opener(path) as stream:
            while chunk := stream.read(_CHUNK):
                self.declared += len(chunk)
                _check_size(self.declared, origin)
        return self.store([(Path(origin).stem, opener(path))])

    def tar(self) -> list[SourceFile]:
        with tarfile.open(self.archive.path, tarinfo=_TarMember) as archive:
            for member in archive:
                self._admit(member.name, member.size)
            streams = ((m.name, archive.extractfile(m)) for m in archive if m.isreg())
            return self.store((name, stream) for name, stream in streams if stream)

    def store(self, members: Iterable[tuple[str, IO[bytes]]]) -> list[SourceFile]:
        files = []
        for name, stream in members:
            with stream:
                path = store(stream, self.archive.origin, self.material)
            if not re.search(r"(^|/)(__MACOSX/|\._)", name):
                files.append(SourceFile(f"{name} in {self.archive.origin}", path))
        return files

    def _admit(self, name: str, size: int) -> None:
        """From the listing alone, so that a refusal is quick."""
        origin = self.archive.origin
        self.members += 1
        self.declared += size
        if self.members > (most := size_setting("ADD_MEMBER_LIMIT", 1000)):
            raise Fault(
                f"{origin} has more than {most:,} members; "
                "IREE_REGRESS_ADD_MEMBER_LIMIT sets this limit"
            )
        if re.match(r"[/\\]|[A-Za-z]:", name) or ".." in re.split(r"[/\\]", name):
            raise Fault(f"{origin}: the path of its member {name!r} leaves the archive")
        _check_size(self.declared, origin)
