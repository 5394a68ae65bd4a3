"""The `iree-regress ...` command lines that messages and reports suggest."""

import shlex
from collections.abc import Iterable
from pathlib import Path


def shown_path(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def command_line(
    command: str,
    *words: str | Path,
    targets: Iterable[object] = (),
    flags: Iterable[str] = (),
    options: Iterable[str | Path] = (),
) -> str:
    """`iree-regress COMMAND WORDS --target ... --flag=... OPTIONS`, quoted for a shell."""
    chosen = [word for name in dict.fromkeys(map(str, targets)) for word in ("--target", name)]
    parts = [command, *words, *chosen, *(f"--flag={flag}" for flag in flags), *options]
    return shlex.join(
        ["iree-regress", *(shown_path(p) if isinstance(p, Path) else p for p in parts)]
    )
