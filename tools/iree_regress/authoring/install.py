"""Moving a new repro's files into a corpus: all of them or none, and in place of nothing.

The files are first copied to a hidden folder of the corpus, with a journal. They are then renamed
into place, the program last, since nothing is a repro without it. After a kill, the journal tells
the next command which files it may take back.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from iree_regress.repro.corpus import check_writable
from iree_regress.repro.digests import program_digest
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of, file_digest, write_atomically
from iree_regress.system.locks import locked
from iree_regress.system.safe_text import without_secrets

_STAGING = ".adding-"
_JOURNAL = "journal.json"
_BLOCK = 1 << 20


def check_name_is_free(corpus: Path, id: str) -> None:
    """For a refusal before any work is done."""
    check_writable(corpus)
    folder = next(parent for parent in (corpus, *corpus.parents) if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise Fault(f"cannot write to {corpus}: {folder} is not a writable folder")
    ours = _moved_files(corpus, _staging(corpus, id))
    for name in (f"repros/{id}.mlir", f"repros/{id}.py", f"golden/{id}.json", f"golden/{id}.npz"):
        if os.path.lexists(corpus / name) and corpus / name not in ours:
            raise Fault(f"{corpus / name} exists, and is never overwritten: give another --name")


def files_to_install(repro: Repro, corpus: Path) -> dict[Path, Path]:
    """For each place in `corpus`, the file of the repro's scratch corpus that goes there."""
    assert repro.corpus
    check_name_is_free(corpus, repro.id)
    ours = _moved_files(corpus, _staging(corpus, repro.id))
    earlier = corpus / repro.path.relative_to(repro.corpus)
    if earlier in ours and program_digest(earlier, set()) != program_digest(repro.path, set()):
        raise Fault(f"{earlier} exists, and is never overwritten: give another --name")
    files = {}
    for path in sorted(repro.corpus.rglob("*"), key=lambda path: (path == repro.path, path)):
        if not path.is_file() or "__pycache__" in path.parts:
            continue
        name = path.relative_to(repro.corpus)
        place = corpus / name
        if os.path.lexists(place) and place not in ours:
            if place.is_file() and file_digest(place) == file_digest(path):
                continue  # Repros may share a helper.
            raise Fault(f"{place} exists with other content, and is never overwritten")
        if path.with_suffix(".mlir") != repro.path and "Inputs" not in name.parts:
            _check_is_no_repro(place)
        if name.parts[0] == "repros" and _holds_a_secret(path):
            raise Fault(f"{name} would hold a token or a password, so nothing was written")
        files[place] = path
    return files


@contextmanager
def installed(repro: Repro, corpus: Path) -> Iterator[list[Path]]:
    """Gives the new files, the program first. They stay only if the block ends without an error."""
    staging = _staging(corpus, repro.id)
    (corpus / "repros").mkdir(parents=True, exist_ok=True)
    with locked(corpus / "repros"):
        # Under the lock, any staging folder is that of a command that was killed.
        for other in (corpus / "repros").glob(f"{_STAGING}*"):
            if other != staging and _has_files_to_move(other):
                _take_back(corpus, other)
        files = files_to_install(repro, corpus)
        _take_back(corpus, staging)
        try:
            _move_in(files, corpus, staging)
            yield list(files)[::-1]
        except BaseException:
            _take_back(corpus, staging)
            raise
        shutil.rmtree(staging)


def _staging(corpus: Path, id: str) -> Path:
    return corpus / "repros" / f"{_STAGING}{digest_of(id)[:16]}"


def _move_in(files: dict[Path, Path], corpus: Path, staging: Path) -> None:
    staging.mkdir()
    (staging / ".gitignore").write_text("*\n")
    for number, path in enumerate(files.values()):
        shutil.copyfile(path, staging / str(number))
    digests = {str(place.relative_to(corpus)): file_digest(path) for place, path in files.items()}
    write_atomically(staging / _JOURNAL, json.dumps(digests))
    for place in files:
        place.parent.mkdir(parents=True, exist_ok=True)
    for number, place in enumerate(files):
        shutil.move(staging / str(number), place)


def _has_files_to_move(staging: Path) -> bool:
    return any(staging.glob("[0-9]*")) or not (staging / _JOURNAL).exists()


def _moved_files(corpus: Path, staging: Path) -> list[Path]:
    """Those that left the staging folder, and that nobody has edited since."""
    try:
        digests = json.loads((staging / _JOURNAL).read_bytes())
    except (OSError, ValueError):
        return []
    return [
        corpus / name
        for number, (name, digest) in enumerate(digests.items())
        if name.startswith(("repros/", "golden/"))
        and ".." not in Path(name).parts
        and not (staging / str(number)).exists()
        and (corpus / name).is_file()
        and file_digest(corpus / name) == digest
    ]


def _take_back(corpus: Path, staging: Path) -> None:
    for path in reversed(_moved_files(corpus, staging)):
        path.unlink()
    with suppress(OSError):  # First, or a file that is deleted here would seem to have been moved.
        (staging / _JOURNAL).unlink()
    shutil.rmtree(staging, ignore_errors=True)


def _check_is_no_repro(place: Path) -> None:
    """A file that the reference reads must not turn into a repro, or another repro's reference."""
    if place.suffix == ".mlir" or (place.suffix == ".py" and place.with_suffix(".mlir").exists()):
        raise Fault(
            f"the reference needs {place.name}, which would be taken for a part of the repro "
            f"{place.with_suffix('.mlir')}: move it to a folder Inputs/ beside the reference"
        )


def _holds_a_secret(path: Path) -> bool:
    with path.open("rb") as file:
        while block := file.read(_BLOCK) + file.readline(_BLOCK):
            if without_secrets(text := block.decode("latin-1")) != text:
                return True
    return False
