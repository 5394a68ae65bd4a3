"""Which files pytest takes for repros: the same that `run` does."""

from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from iree_regress.plugin.detection import repros_around

if TYPE_CHECKING:
    from iree_regress.repro.corpus import Location

_FOUND = pytest.StashKey[dict[Path, dict[Path, "Location"]]]()


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    path = collection_path
    if not repros_around(path, config):
        return None
    is_reference = path.suffix == ".py" and path.with_suffix(".mlir").exists()
    if is_reference or path.name == "Inputs" or path.name.startswith("."):
        return True
    if path.is_symlink() and path.is_dir():  # It may lead in a circle.
        return not any(found.is_relative_to(path) for found in _found_around(path, config)) or None
    # An area may have a name that pytest passes over, such as `build`.
    passed_over = any(map(path.match, config.getini("norecursedirs")))
    ignored = [config.invocation_params.dir / name for name in config.getoption("ignore") or ()]
    return False if passed_over and path not in ignored else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    location = _found_around(file_path, parent.config).get(file_path)
    has_corpus = parent.config.pluginmanager.has_plugin("iree_regress.plugin.options")
    is_named = parent.session.isinitpath(file_path) and file_path.suffix.lower() == ".mlir"
    if not location and not (has_corpus and is_named):
        return None
    from iree_regress.plugin.items import ReproFile
    from iree_regress.repro.corpus import locate

    if is_named or not location:
        location = locate(file_path)
    return ReproFile.from_parent(parent, path=file_path, location=location)


def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    """pytest passes over a link that leads nowhere, which `run` reports."""
    for found in session.config.stash.get(_FOUND, {}).values():
        for path, location in found.items():
            if path.is_symlink() and not path.exists() and _is_wanted(session, path):
                from iree_regress.plugin.items import ReproFile

                items += ReproFile.from_parent(session, path=path, location=location).collect()


def _is_wanted(session: pytest.Session, path: Path) -> bool:
    return any(map(session.isinitpath, path.parents))


def _found_around(path: Path, config: pytest.Config) -> dict[Path, "Location"]:
    """What `run` finds in the repros/ that this path is in."""
    if not (folder := repros_around(path, config)):
        return {}
    from iree_regress.repro.corpus import locations_in

    found = config.stash.setdefault(_FOUND, {})
    if folder not in found:
        found[folder] = locations_in(folder)
    return found[folder]
