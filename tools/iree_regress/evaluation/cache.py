"""Observations, remembered by the content of all that can change them."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from iree_regress.evaluation.observation import Observation
from iree_regress.repro.repro import Repro
from iree_regress.system.files import digest_of, file_digest, write_atomically
from iree_regress.system.formats import from_json, to_json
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


def repro_state(repro: Repro) -> str:
    """All that is known of it before it runs. The rest is in each observation's `reads`."""
    return digest_of(
        repro.id,
        repro.path,
        repro.content_digest,
        repro.references,
        repro.filecheck_options,
        repro.respellings,
    )


def recall(key: str) -> Observation | None:
    with suppress(OSError, ValueError):
        # With its key, since every field has a default, and `{}` must not read as a pass.
        own, observation = from_json(_path(key).read_bytes(), tuple[str, Observation])
        if own == key and observation.reads.are_current():
            return replace(observation, cached=True)
    return None


def remember(key: str, observation: Observation) -> None:
    with suppress(OSError):  # A cache that cannot be written only costs time.
        write_atomically(_path(key), to_json((key, observation)))


def forget(key: str) -> None:
    with suppress(OSError):
        _path(key).unlink()


def results_folder() -> Path:
    return cache_folder() / "results"


def _path(key: str) -> Path:
    return results_folder() / key[:2] / f"{key[2:]}.json"
