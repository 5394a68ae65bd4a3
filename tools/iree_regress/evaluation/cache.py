"""Observations, remembered by the content of all that can change them."""

import importlib.metadata
import re
import sys
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import msgspec

from iree_regress.evaluation.observation import Observation
from iree_regress.repro.digests import files_used
from iree_regress.repro.repro import Repro
from iree_regress.system.files import digest_of, file_digest, write_atomically
from iree_regress.system.settings import cache_folder

_OBSERVING = (
    "system",
    "failures",
    "mlir",
    "toolchain",
    "repro",
    "reference",
    "execution",
    "evaluation",
)


@cache
def package_digest() -> str:
    """Of the code that observes. A change to a status or a report leaves the cache as it is."""
    package = Path(__file__).parents[1]
    sources = sorted(path for layer in _OBSERVING for path in (package / layer).rglob("*.py"))
    return digest_of(list(map(file_digest, sources)))


def repro_state(repro: Repro, flags: tuple[str, ...]) -> str:
    """The repro and every file that it, or a flag, may make a program read."""
    inputs = (repro.path.parent / "Inputs").rglob("*")
    files = {*files_used(repro), *(p for p in inputs if "__pycache__" not in p.parts)}
    words = [word for line in repro.directives for word in line.value.split()]
    files.update(Path(word.rpartition("=")[2]) for word in [*flags, *words] if "/" in word)
    for name in re.findall(r"""%[Sp]\b["']?(/[\w./+-]+)?""", " ".join(words)):
        # Given only the folder, as in `library-path=%p`, a program may read any file in it.
        folder = repro.path.parent
        files.update([folder / name[1:]] if name else folder.iterdir())
    if golden := repro.golden(".npz"):
        files.add(golden)
    digests = [(p, file_digest(p)) for p in sorted(files) if _is_input_file(p)]
    python = _python_packages() if any("python" in word for word in words) else ""
    return digest_of(repro.id, repro.path, repro.content_digest, digests, python)


def recall(key: str) -> Observation | None:
    with suppress(OSError, msgspec.MsgspecError):
        return replace(msgspec.json.decode(_path(key).read_bytes(), type=Observation), cached=True)
    return None


def remember(key: str, observation: Observation) -> None:
    with suppress(OSError):  # A cache that cannot be written only costs time.
        write_atomically(_path(key), msgspec.json.encode(observation))


def forget(key: str) -> None:
    with suppress(OSError):
        _path(key).unlink()


def results_folder() -> Path:
    return cache_folder() / "results"


def _path(key: str) -> Path:
    return results_folder() / key[:2] / f"{key[2:]}.json"


def _is_input_file(path: Path) -> bool:
    with suppress(OSError):
        return path.is_absolute() and path.is_file()
    return False


@cache
def _python_packages() -> str:
    installed = (
        f"{package.name} {package.version}" for package in importlib.metadata.distributions()
    )
    return digest_of(sys.version, sorted(installed))
