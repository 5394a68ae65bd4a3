"""Writing and hashing files."""

import hashlib
import json
import os
import re
import uuid
from contextlib import suppress
from pathlib import Path

_CACHED_FILE = re.compile(
    r"[0-9a-f]{62}\.json"  # a result, whose first two digits name its folder
    r"|[0-9a-f]{64}\.(?:json|npz)"
    r"|[0-9a-f]{16}-libamdhip64\.(?:so|partial)"
    r"|\.[0-9a-f]{32}\.partial"
)
_DESCRIPTOR = re.compile(r"/dev/std(out|err)|/(?:dev|proc/self)/fd/(\d+)")


def is_stream(path: Path) -> bool:
    """Something that is added to and never replaced: a device, a pipe, or CI's job summary."""
    summary = os.environ.get("GITHUB_STEP_SUMMARY")
    return (
        _descriptor(path) is not None
        or (path.exists() and not path.is_file())
        or bool(summary and os.path.realpath(summary) == os.path.realpath(path))
    )


def _descriptor(path: Path) -> int | None:
    found = _DESCRIPTOR.fullmatch(str(path))
    return int(found[2] or {"out": 1, "err": 2}[found[1]]) if found else None


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader, or a run after a kill, sees the old file or the new one and never a part."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    try:
        if (descriptor := _descriptor(path)) is not None:
            # Opened anew, a log that standard output goes to would be written over.
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif is_stream(path):
            with path.open("ab") as stream:
                stream.write(b"\n\n" + data if path.stat().st_size and path.is_file() else data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        # A failed write names no file, and a failed open names one that the user never heard of.
        raise OSError(error.errno, error.strerror, str(path)) from None


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def remove_cached(folder: Path) -> None:
    """Only files that are named by a digest, and the folders that this empties: the cache may be
    a folder in which the user keeps files too."""
    for parent, _, names in os.walk(folder, topdown=False):
        for name in filter(_CACHED_FILE.fullmatch, names):
            Path(parent, name).unlink(missing_ok=True)
            for emptied in (Path(parent), *Path(parent).parents):
                if emptied.is_relative_to(folder):
                    with suppress(OSError):
                        emptied.rmdir()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()
