"""Whether pytest has a corpus before it. Every project pays for this, so it imports little."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest


def corpus_in_reach(config: pytest.Config, args: Sequence[str]) -> Path | None:
    """One that is around, at or just under a named path, the current folder or a test path."""
    here, root = config.invocation_params.dir, config.rootpath
    named = [here / arg.partition("::")[0] for arg in args if not arg.startswith("-")]
    for path in [*named, here, root, *(root / path for path in config.getini("testpaths"))]:
        with suppress(OSError):
            if not path.exists():
                continue
            for folder in (repros_around(path, config), path / "repros", *path.glob("*/repros")):
                if folder and _holds_a_repro(folder):
                    return folder.parent
    return None


def repros_around(path: Path, config: pytest.Config) -> Path | None:
    """The repros/ that a path is in. A whole project that lies in such a folder is no corpus."""
    folder = next((p for p in (path, *path.parents) if p.name == "repros"), None)
    if not folder or (config.inipath and folder in config.inipath.parent.parents):
        return None
    return folder if _holds_a_repro(folder) else None


@cache
def _holds_a_repro(folder: Path) -> bool:
    pattern = "*.[mM][lL][iI][rR]*"
    links = (path for path in folder.rglob("*") if path.is_symlink())
    return any(folder.rglob(pattern)) or any(any(link.rglob(pattern)) for link in links)
