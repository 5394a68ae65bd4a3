"""The pytest entry point. In a project with no corpus it does nothing, and adds no option."""

from pathlib import Path

import pytest


def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    here = early_config.invocation_params.dir
    named = [here / arg.partition("::")[0] for arg in args if not arg.startswith("-")]
    if any(map(_touches_a_corpus, [early_config.rootpath, here, *named])):
        early_config.pluginmanager.import_plugin("iree_regress.plugin.collection")


def _touches_a_corpus(path: Path) -> bool:
    try:
        if "repros" in path.parts:
            folder = next(p for p in (path, *path.parents) if p.name == "repros")
            return any(folder.rglob("*.mlir"))
        folders = [path / "repros", *path.glob("*/repros")]
        return any(any(folder.rglob("*.mlir")) for folder in folders)
    except OSError:
        return False
