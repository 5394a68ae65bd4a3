"""Folders of unpacked wheels in the user's cache: fetched once, checked, and kept under a cap.

A folder appears by a rename once it is whole, and goes by one. Whoever uses it holds its lock
shared. To fetch or remove it takes first its fetch lock, and then its lock exclusively.
"""

import os
import shutil
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.locks import locked
from iree_regress.system.progress import notice
from iree_regress.system.settings import cache_folder, size_setting
from iree_regress.toolchain.admission import admitted
from iree_regress.toolchain.index import pip, pip_complaint

DEFAULT_LIMIT = 20 * 1000**3
RELEASE_SIZE = 400 * 1000**2
_MANIFEST = "manifest.json"
_MARKER = ".iree-regress"  # tells a folder of ours even when its manifest is lost
_RESERVED = "reserved"  # beside a fetch: the bytes that it is about to unpack
_OVER_CAP = ".over-cap"  # there while folders in use keep the cache above its cap

Installer = Callable[[Path], None]


class NoSuchWheel(Fault):
    """The index answered, and has none that fits."""


class _Manifest(msgspec.Struct):
    size: int
    programs: dict[str, int]
    """The size of each program and library, by its path in the folder."""


@dataclass(frozen=True)
class Stored:
    name: str
    folder: Path
    size: int
    last_used: float


def store_folder() -> Path:
    return cache_folder() / "toolchains"


def size_cap() -> int:
    return size_setting("CACHE_LIMIT", DEFAULT_LIMIT)


@contextmanager
def lease(name: str, label: str, install: Installer) -> Iterator[Path]:
    """The folder `name`, filled by `install` if need be, and safe from removal meanwhile."""
    folder = store_folder() / name
    if _is_foreign(name):
        raise Fault(
            f"cannot put {label} into the cache: iree-regress did not make {folder}; "
            "move it away, or name another folder in IREE_REGRESS_CACHE"
        )
    with ExitStack() as held:
        held.enter_context(admitted(name, max(size_cap() // RELEASE_SIZE, 1)))
        held.callback(_trim_if_over_cap)
        try:
            if not _hold(name, held):
                store_folder().mkdir(parents=True, exist_ok=True)
                # Those who wait for the same fetch queue here, and not behind its first users.
                with locked(_lock(f"{name}.fetch")):
                    if not is_whole(folder):
                        _fetch(name, label, install)
                    held.enter_context(locked(_lock(name), shared=True))
        except OSError as error:
            raise Fault(
                f"cannot put {label} into the cache at {store_folder()}: {error.strerror}; "
                "IREE_REGRESS_CACHE names another folder"
            ) from None
        with suppress(OSError):
            os.utime(folder / _MANIFEST)
        yield folder


def install_wheels(
    requirements: Sequence[str], into: Path, options: Sequence[str] = (), links: str = ""
) -> None:
    """Unpack exactly these wheels, and none of their dependencies. For a lease's `install`."""
    downloads = into.parent / "wheels"
    shutil.rmtree(downloads, ignore_errors=True)

    def ask_pip(command: str, *arguments: process.Argument) -> None:
        argv = [command, "--no-deps", "--only-binary=:all:", *options, *arguments]
        finished = pip(argv, links=links, temporary=into.parent, offline=command == "install")
        if not finished.ok:
            absent = "No matching" in finished.output and "Retrying" not in finished.output
            raise (NoSuchWheel if absent else Fault)(
                f"pip cannot fetch {' and '.join(requirements)}:\n{pip_complaint(finished)}"
            )

    # In two steps, so that room is made in time, but never for what cannot be had.
    ask_pip("download", "--dest", downloads, *requirements)
    wheels = sorted(downloads.glob("*.whl"))
    (into.parent / _RESERVED).write_text(str(sum(map(_unpacked_size, wheels))))
    trim()
    ask_pip("install", "--no-compile", "--target", into, *wheels)


def is_whole(folder: Path) -> bool:
    """A cut-off library dies of SIGBUS, which must not pass for a crash of the compiler."""
    with suppress(OSError):
        if manifest := _read_manifest(folder):
            sizes = manifest.programs.items()
            return all(os.stat(f"{folder}/{name}").st_size == size for name, size in sizes)
    return False


def _read_manifest(folder: Path) -> _Manifest | None:
    with suppress(OSError, ValueError):
        return msgspec.json.decode((folder / _MANIFEST).read_bytes(), type=_Manifest)
    return None


def _is_foreign(name: str) -> bool:
    """The cache may be a folder in which the user keeps toolchains of their own."""
    folder = store_folder() / name
    if not folder.exists() or (folder / _MARKER).exists() or _read_manifest(folder):
        return False
    # One that was fetched before there were markers, and has lost its manifest.
    if _lock(f"{name}.fetch").exists() and any(folder.glob("*.dist-info")):
        return False
    return folder.exists()


def _write_manifest(folder: Path) -> None:
    sizes = {path: path.stat().st_size for path in folder.rglob("*") if path.is_file()}
    programs = {
        str(path.relative_to(folder)): size
        for path, size in sizes.items()
        if {".so", ".dylib", ".bc"} & {*path.suffixes} or path.name.startswith("iree-")
    }
    (folder / _MARKER).touch()
    (folder / _MANIFEST).write_bytes(msgspec.json.encode(_Manifest(sum(sizes.values()), programs)))


def stored() -> list[Stored]:
    """Least recently used first."""
    found = []
    for folder in store_folder().glob("[!.]*"):
        with suppress(OSError):
            if manifest := _read_manifest(folder):
                last_used = (folder / _MANIFEST).stat().st_mtime
                found.append(Stored(folder.name, folder, manifest.size, last_used))
    return sorted(found, key=lambda entry: entry.last_used)


def remove(name: str) -> bool:
    """False if a run is using it."""
    with _if_unused(name) as unused:
        if unused:
            _delete(name)
        return unused


def remove_remains() -> None:
    """What a killed fetch left, and folders that have lost their manifest."""
    listed = {entry.name for entry in stored()}
    for lock in store_folder().glob(".*.fetch.lock"):
        name = lock.name[1:].removesuffix(".fetch.lock")
        folder = store_folder() / name
        if _partial(name).exists() or (name not in listed and folder.exists()):
            with _if_unused(name) as unused:
                if unused and not is_whole(folder):
                    _delete(name)


def trim(spare: str = "") -> None:
    """Remove the least recently used folders until the rest, and the fetches under way, fit."""
    remove_remains()
    entries = stored()
    excess = sum(entry.size for entry in entries) + _reserved() - size_cap()
    for entry in entries:
        if excess > 0 and entry.name != spare and remove(entry.name):
            excess -= entry.size
    if excess > 0:
        (store_folder() / _OVER_CAP).touch()
    else:
        (store_folder() / _OVER_CAP).unlink(missing_ok=True)


def _trim_if_over_cap() -> None:
    # The newest stays, or a cap below one folder's size would cost a fetch for every job.
    with suppress(OSError):
        if (store_folder() / _OVER_CAP).exists() and (entries := stored()):
            trim(spare=entries[-1].name)


def _lock(name: str) -> Path:
    return store_folder() / f".{name}.lock"


def _partial(name: str) -> Path:
    return store_folder() / f".{name}.partial"


def _hold(name: str, held: ExitStack) -> bool:
    """Take its lock into `held`, if it is whole."""
    folder = store_folder() / name
    if not folder.exists():
        return False
    with ExitStack() as attempt:
        # A read-only cache may have been copied without its locks, and nothing is removed there.
        if _lock(name).exists() or os.access(store_folder(), os.W_OK):
            attempt.enter_context(locked(_lock(name), shared=True))
        if not is_whole(folder):
            return False
        held.push(attempt.pop_all())
        return True


@contextmanager
def _if_unused(name: str) -> Iterator[bool]:
    with ExitStack() as locks:
        try:
            locks.enter_context(locked(_lock(f"{name}.fetch"), wait=False))
            locks.enter_context(locked(_lock(name), wait=False))
        except BlockingIOError:
            unused = False
        else:
            unused = True
        yield unused


def _delete(name: str) -> None:
    folder = store_folder() / name
    shutil.rmtree(_partial(name), ignore_errors=True)
    if _is_foreign(name):
        return
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        shutil.rmtree(folder.rename(_partial(name)), ignore_errors=True)


def _reserved() -> int:
    total = 0
    for note in store_folder().glob(f".*.partial/{_RESERVED}"):
        with suppress(OSError, ValueError):
            total += int(note.read_text())
    return total


def _unpacked_size(wheel: Path) -> int:
    try:
        with zipfile.ZipFile(wheel) as archive:
            return sum(member.file_size for member in archive.infolist())
    except zipfile.BadZipFile as error:
        raise Fault(f"{wheel.name} arrived damaged: {error}") from None


def _fetch(name: str, label: str, install: Installer) -> None:
    with locked(_lock(name)):
        notice(f"Fetching {label} ...")
        started = time.monotonic()
        _delete(name)
        files = _partial(name) / "files"
        try:
            files.parent.mkdir()
            install(files)
            _write_manifest(files)
            files.rename(store_folder() / name)
        finally:
            shutil.rmtree(files.parent, ignore_errors=True)
        notice(f"Fetched {label} in {time.monotonic() - started:.0f} s")
        trim(spare=name)
