"""Folders of unpacked wheels in the user's cache: fetched once, checked, and kept under a cap.

A folder appears by a rename once it is whole. Whoever uses it holds a shared lock, and only the
holder of the exclusive lock may fetch or remove it.
"""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from iree_regress.faults import Fault
from iree_regress.locks import locked
from iree_regress.progress import notice
from iree_regress.settings import cache_folder, size_setting
from iree_regress.toolchain.index import pip, pip_complaint

DEFAULT_LIMIT = 20 * 1000**3
_MANIFEST = "manifest.json"

Installer = Callable[[Path], None]


@dataclass(frozen=True)
class Stored:
    name: str
    folder: Path
    size: int
    last_used: float


def store_folder() -> Path:
    return cache_folder() / "toolchains"


@contextmanager
def lease(name: str, label: str, install: Installer) -> Iterator[Path]:
    """The folder `name`, filled by `install` if need be, and safe from removal meanwhile."""
    folder = store_folder() / name
    while True:
        if is_whole(folder):
            with locked(_lock(name), shared=True):
                if is_whole(folder):
                    with suppress(OSError):
                        os.utime(folder / _MANIFEST)
                    yield folder
                    return
        try:
            _fetch(name, label, install)
        except OSError as error:
            raise Fault(
                f"cannot put {label} into the cache at {store_folder()}: {error.strerror}; "
                "IREE_REGRESS_CACHE names another folder"
            ) from None


def install_wheels(requirements: Sequence[str], into: Path, options: Sequence[str] = ()) -> None:
    """Unpack exactly these wheels, and none of their dependencies."""
    arguments = ["install", "--no-deps", "--no-compile", "--only-binary=:all:", *options]
    finished = pip([*arguments, "--target", into, *requirements], temporary=into.parent)
    if not finished.ok:
        raise Fault(f"pip cannot fetch {' and '.join(requirements)}:\n{pip_complaint(finished)}")


def is_whole(folder: Path) -> bool:
    """A cut-off library dies of SIGBUS, which must not pass for a crash of the compiler."""
    try:
        sizes = json.loads((folder / _MANIFEST).read_bytes())["programs"]
        return all((folder / name).stat().st_size == size for name, size in sizes.items())
    except (OSError, ValueError, KeyError):
        return False


def write_manifest(folder: Path) -> None:
    sizes = {path: path.stat().st_size for path in folder.rglob("*") if path.is_file()}
    programs = {
        str(path.relative_to(folder)): size
        for path, size in sizes.items()
        if path.suffix in (".so", ".dylib", ".bc") or path.name.startswith("iree-")
    }
    (folder / _MANIFEST).write_text(json.dumps({"size": sum(sizes.values()), "programs": programs}))


def stored() -> list[Stored]:
    """Least recently used first."""
    found = []
    for manifest in store_folder().glob(f"*/{_MANIFEST}"):
        with suppress(OSError, ValueError, KeyError):
            size = json.loads(manifest.read_bytes())["size"]
            found.append(
                Stored(manifest.parent.name, manifest.parent, size, manifest.stat().st_mtime)
            )
    return sorted(found, key=lambda entry: entry.last_used)


def remove(name: str) -> bool:
    """False if a run is using it."""
    try:
        with locked(_lock(name), wait=False):
            _delete(store_folder() / name)
    except BlockingIOError:
        return False
    return True


def trim(spare: str = "") -> None:
    """Remove the least recently used folders until the rest fit the cap."""
    entries = stored()
    excess = sum(entry.size for entry in entries) - size_setting("CACHE_LIMIT", DEFAULT_LIMIT)
    for entry in entries:
        if excess > 0 and entry.name != spare and remove(entry.name):
            excess -= entry.size


def _lock(name: str) -> Path:
    return store_folder() / f".{name}.lock"


def _delete(folder: Path) -> None:
    (folder / _MANIFEST).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)


def _fetch(name: str, label: str, install: Installer) -> None:
    folder, partial = store_folder() / name, store_folder() / f".{name}.partial"
    store_folder().mkdir(parents=True, exist_ok=True)
    # Those who wait for the same fetch queue here, and not behind its first users.
    with locked(_lock(f"{name}.fetch")):
        if is_whole(folder):
            return
        with locked(_lock(name)):
            notice(f"Fetching {label} ...")
            started = time.monotonic()
            _delete(folder)
            _delete(partial)
            partial.mkdir(exist_ok=True)
            try:
                install(partial / "files")
                write_manifest(partial / "files")
                (partial / "files").rename(folder)
            finally:
                _delete(partial)
            notice(f"Fetched {label} in {time.monotonic() - started:.0f} s")
            trim(spare=name)
