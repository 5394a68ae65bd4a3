"""Putting exported files into a folder, where only an earlier export's own are replaced."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from iree_regress.system.faults import Fault
from iree_regress.system.files import file_digest, write_atomically

# In the format of `sha256sum`.
MANIFEST = "SHA256SUMS"


def deliver(made: Path, folder: Path) -> None:
    """Nothing is written if any file is in the way."""
    names = sorted(str(path.relative_to(made)) for path in made.rglob("*") if path.is_file())
    digests = {name: file_digest(made / name) for name in names}
    earlier = _unedited(folder)
    for name in names:
        path = folder / name
        is_same = _is_plain_file(path, folder) and file_digest(path) == digests[name]
        is_taken = os.path.lexists(path) or (path.parent != folder and path.parent.is_symlink())
        if is_taken and name not in earlier and not is_same:
            raise _in_the_way(path)
    for name in earlier - digests.keys():
        (folder / name).unlink()
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink(missing_ok=True)
        shutil.copy(made / name, folder / name)
    write_atomically(folder / MANIFEST, "".join(f"{digests[n]}  {n}\n" for n in names))


def _unedited(folder: Path) -> set[str]:
    """The files of an earlier export that are as it left them."""
    if not os.path.lexists(manifest := folder / MANIFEST):
        return set()
    listed = {}
    with suppress(OSError):
        lines = manifest.read_text(errors="replace").splitlines()
        listed = {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
    if not {"issue.md", "repro.sh"} <= listed.keys() or manifest.is_symlink():
        raise _in_the_way(manifest)
    return {
        name
        for name, digest in listed.items()
        if _is_plain_file(folder / name, folder) and file_digest(folder / name) == digest
    }


def _is_plain_file(path: Path, folder: Path) -> bool:
    return path.is_file() and not path.is_symlink() and folder.resolve() in path.resolve().parents


def _in_the_way(path: Path) -> Fault:
    return Fault(
        f"{path} is in the way: export did not write it, or it was edited since. "
        "Name another folder, or remove that file"
    )
