"""Unpacking a stranger's archive within limits."""

import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from iree_regress.adding.material import File, Material
from iree_regress.faults import Fault
from iree_regress.settings import size_setting

_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,  # an encrypted member, or a method that Python lacks
)


def size_limit() -> int:
    return size_setting("ADD_SIZE_LIMIT", 2_000_000_000)


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(262)
    compressed = (b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b", b"BZh9", b"\xfd7zXZ")
    return head.startswith(compressed) or head[257:] == b"ustar"


def unpack(archive: File, material: Material) -> list[File]:
    """Its regular files, under numbers of our own. Links and devices are passed over."""
    unpacker = _Unpacker(archive, material)
    try:
        if zipfile.is_zipfile(archive.path):
            return unpacker.zip()
        if tarfile.is_tarfile(archive.path):
            return unpacker.tar()
        with archive.path.open("rb") as file:
            if file.read(2) != b"\x1f\x8b":
                raise EOFError("it is cut short, or holds no tar")
        return unpacker.single()
    except _DAMAGE as error:
        raise Fault(f"{archive.origin}: cannot be unpacked: {error}") from None


class _Unpacker:
    def __init__(self, archive: File, material: Material) -> None:
        self.archive, self.material = archive, material
        self.members, self.declared = 0, material.stored_bytes

    def zip(self) -> list[File]:
        with zipfile.ZipFile(self.archive.path) as archive:
            for member in archive.infolist():
                self._admit(member.filename, member.file_size)
            regular = (m for m in archive.infolist() if not m.is_dir())
            return self._store((member.filename, archive.open(member)) for member in regular)

    def tar(self) -> list[File]:
        with tarfile.open(self.archive.path) as archive:
            for member in archive:
                self._admit(member.name, member.size)
            streams = ((m.name, archive.extractfile(m)) for m in archive if m.isreg())
            return self._store((name, stream) for name, stream in streams if stream)

    def single(self) -> list[File]:
        name = Path(self.archive.origin).stem
        return self._store([(name, gzip.open(self.archive.path))])

    def _admit(self, name: str, size: int) -> None:
        """From the listing alone, so that a refusal is quick."""
        self.members += 1
        self.declared += size
        if self.members > (most := size_setting("ADD_MEMBER_LIMIT", 1000)):
            raise Fault(
                f"{self.archive.origin} has more than {most:,} members; "
                "IREE_REGRESS_ADD_MEMBER_LIMIT sets this limit"
            )
        if re.match(r"[/\\]|[A-Za-z]:", name) or ".." in re.split(r"[/\\]", name):
            raise Fault(
                f"{self.archive.origin}: the path of its member {name!r} leaves the archive"
            )
        self._check_size(self.declared)

    def _check_size(self, size: int) -> None:
        if size > size_limit():
            raise Fault(
                f"{self.archive.origin} unpacks to more than {size_limit():,} bytes; "
                "IREE_REGRESS_ADD_SIZE_LIMIT sets this limit"
            )

    def _store(self, members: Iterable[tuple[str, IO[bytes] | gzip.GzipFile]]) -> list[File]:
        files = []
        for name, stream in members:
            path = self.material.new_file()
            with stream, path.open("wb") as file:
                while chunk := stream.read(1 << 20):
                    self.material.stored_bytes += len(chunk)
                    self._check_size(self.material.stored_bytes)
                    file.write(chunk)
            if "__MACOSX" not in name:
                files.append(File(f"{name} in {self.archive.origin}", path))
        return files
