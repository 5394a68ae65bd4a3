"""Folders of lit tests: their config, and the files among the tests that are none."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

_CONFIGS = ("lit.cfg.py", "lit.cfg")
_HEAD_BYTES = 1 << 14


def reasons_to_pass_over(files: Sequence[Path]) -> dict[Path, str]:
    """Why each of these files is no test, should it turn out to have no directive."""
    reasons = {}
    suites = {folder: config_around(folder) for folder in {file.parent for file in files}}
    for file in files:
        if config := suites[file.parent]:
            reasons[file] = f"it has no RUN line, and lies among the lit tests of {config}"
    for path, reader in readers(files).items():
        reasons[path] = f"it has no RUN line, and {reader.name} reads it"
    return reasons


def readers(files: Sequence[Path]) -> dict[Path, Path]:
    """Each file that a directive of these names, with the file of that directive."""
    return {
        Path(os.path.normpath(file.parent / name.decode())): file
        for file in files
        for name in re.findall(rb"""%[Sp]["']?/([\w./+-]+)""", _directive_lines(file))
    }


def config_around(folder: Path) -> Path | None:
    configs = (f"{place}/{name}" for place in (folder, *folder.parents) for name in _CONFIGS)
    return next(map(Path, filter(os.path.isfile, configs)), None)


def filecheck_options(config: Path) -> tuple[str, ...]:
    """What IREE's CMake and Bazel rules put into FILECHECK_OPTS. The config is never run."""
    is_irees = re.search(rb"""config\.name *= *["']IREE""", config.read_bytes())
    return ("--enable-var-scope",) if is_irees else ()


def _directive_lines(file: Path) -> bytes:
    with suppress(OSError), file.open("rb") as opened:  # Loading it will say what is wrong.
        return b"\n".join(re.findall(rb"(?:RUN|INPUT|FLAGS)[:(].*", opened.read(_HEAD_BYTES)))
    return b""
