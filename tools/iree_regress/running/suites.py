"""suites/NAME.toml: a named run of repros x targets x toolchains x extra flags."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from iree_regress.faults import Fault
from iree_regress.repro.corpus import default_corpus
from iree_regress.targets import DEFAULT_TARGETS, Target


@dataclass(frozen=True)
class Lane:
    """One block of a run. The keys of a suite, and of each of its [[lane]]s, are these fields."""

    paths: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    """A repro needs one of them."""
    targets: tuple[str, ...] = DEFAULT_TARGETS
    iree: tuple[str, ...] = ("installed",)
    flags: tuple[str, ...] = ()

    def overridden(
        self,
        paths: Sequence[str],
        targets: Sequence[str],
        iree: Sequence[str],
        flags: Sequence[str],
    ) -> "Lane":
        """By the command line, whose flags are added and whose other choices replace."""
        return Lane(
            tuple(paths) or self.paths,
            self.tags,
            tuple(targets) or self.targets,
            tuple(iree) or self.iree,
            (*self.flags, *flags),
        )


@dataclass(frozen=True)
class Suite:
    lanes: tuple[Lane, ...] = (Lane(),)
    path: Path | None = None
    description: str = ""

    @property
    def corpus(self) -> Path | None:
        """The one that its paths are in."""
        holder = self.path.resolve().parents[1] if self.path else None
        return holder if holder and (holder / "repros").is_dir() else None


def load_suite(name: str, corpus: Path | None = None) -> Suite:
    """By its name in the corpus's suites/, or by its path."""
    path = Path(name)
    if path.suffix != ".toml":
        path = (corpus or default_corpus()) / "suites" / f"{name}.toml"
    if not path.is_file():
        others = ", ".join(sorted(other.stem for other in path.parent.glob("*.toml")))
        raise Fault(f"there is no suite {path}" + (f"; there are: {others}" if others else ""))
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise Fault(f"{path}: {error}") from None
    description, tables = data.pop("description", ""), data.pop("lane", [{}])
    if not isinstance(description, str):
        raise Fault(f"{path}: key 'description': expected a string")
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise Fault(f"{path}: key 'lane': expected [[lane]] tables")
    base = _lane(Lane(), data, str(path))
    lanes = [_lane(base, table, f"{path}: lane {n}") for n, table in enumerate(tables, 1)]
    return Suite(tuple(lanes), path, description)


def _lane(base: Lane, table: dict[str, Any], place: str) -> Lane:
    keys = [field.name for field in fields(Lane)]
    for key, value in table.items():
        if key not in keys:
            raise Fault(f"{place}: unknown key '{key}'; the keys are {', '.join(keys)}")
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise Fault(f"{place}: key '{key}': expected a list of strings")
        if key in ("targets", "iree") and not value:
            raise Fault(f"{place}: key '{key}': the list is empty")
    try:
        for target in table.get("targets", ()):
            Target.parse(target)
    except Fault as fault:
        raise Fault(f"{place}: key 'targets': {fault}") from None
    return replace(base, **{key: tuple(value) for key, value in table.items()})
