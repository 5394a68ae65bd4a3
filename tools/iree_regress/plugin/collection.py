"""Which files pytest takes for repros: the same that `run` does."""

from pathlib import Path

import pytest

from iree_regress.plugin.detection import repros_around


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    path = collection_path
    if not repros_around(path, config):
        return None
    is_reference = path.suffix == ".py" and path.with_suffix(".mlir").exists()
    if is_reference or path.name == "Inputs" or path.name.startswith("."):
        return True
    # An area may have a name that pytest passes over, such as `build`.
    passed_over = any(map(path.match, config.getini("norecursedirs")))
    ignored = [config.invocation_params.dir / name for name in config.getoption("ignore") or ()]
    return False if passed_over and path not in ignored else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix != ".mlir":
        return None
    has_corpus = parent.config.pluginmanager.has_plugin("iree_regress.plugin.options")
    named = has_corpus and parent.session.isinitpath(file_path)
    if not named and not repros_around(file_path, parent.config):
        return None
    from iree_regress.plugin.items import ReproFile

    return ReproFile.from_parent(parent, path=file_path)
