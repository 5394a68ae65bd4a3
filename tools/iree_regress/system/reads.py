"""What a computation read, so that its answer is used again only while all that is unchanged."""

import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from iree_regress.system import watching
from iree_regress.system.safe_text import environment_without_secrets


@dataclass(frozen=True)
class Reads:
    states: dict[str, str] = field(default_factory=dict)
    """By "kind:name", with the kinds of `watching`."""
    unknown: str = ""
    """Why more may have been read, so that the answer is never used again."""

    @classmethod
    def of_paths(cls, paths: Iterable[Path | str]) -> Self:
        return cls({f"{watching.LOOKED_FOR}:{p}": watching.path_state(str(p)) for p in paths})

    @classmethod
    def of_variable(cls, name: str) -> Self:
        key = f"{watching.ENVIRONMENT}:{name}"
        return cls({key: state_now(key)})

    @classmethod
    def from_log(cls, log: Path) -> Self:
        states: dict[str, str] = {}
        for key, state in map(json.loads, log.read_bytes().splitlines()):
            states.setdefault(key, state)
        unknown = [key for key in states if key.startswith(watching.UNKNOWN)]
        return cls(states, states[unknown[0]] if unknown else "")

    def __or__(self, later: "Reads") -> "Reads":
        return Reads(later.states | self.states, self.unknown or later.unknown)

    @property
    def opened(self) -> list[Path]:
        """The files, outside installed packages, that were opened or imported."""
        found = (key.partition(":") for key, s in self.states.items() if s != watching.ABSENT)
        return sorted(Path(name) for kind, _, name in found if kind == watching.OPENED)

    def first_change(self, but: Path | None = None) -> str:
        """The path or variable that is no longer as it was read; empty if none."""
        changed = (key for key, state in self.states.items() if state_now(key) != state)
        return next((name for key in changed if (name := key.partition(":")[2]) != str(but)), "")

    def are_current(self) -> bool:
        return not self.unknown and not self.first_change()


def state_now(key: str) -> str:
    kind, _, name = key.partition(":")
    if kind == watching.UNKNOWN:
        return name
    if kind == watching.ENVIRONMENT:
        return watching.text_state(environment_without_secrets(os.environ).get(name))
    return (watching.listing_state if kind == watching.LISTED else watching.path_state)(name)


def watching_environment(log: Path, own: Iterable[Path], local: Path, path: str) -> dict[str, str]:
    """Makes each Python that starts with it log its reads. `path` is its PYTHONPATH."""
    folder = log.with_suffix(".site")
    folder.mkdir(exist_ok=True)
    shutil.copyfile(watching.__file__, folder / "sitecustomize.py")
    return {
        "PYTHONPATH": os.pathsep.join(filter(None, [str(folder), path])),
        watching.VARIABLE: json.dumps([str(log), list(map(str, own)), [str(local)]]),
    }
