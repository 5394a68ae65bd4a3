"""suites/NAME.toml: a named run of repros x targets x toolchains x extra flags."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from iree_regress.repro.corpus import default_corpus
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import DEFAULT_TARGETS, Target

_SUITE_KEYS = {"description": str, "live-torch": bool, "triage-seconds": int, "require-run": list}
_LANE_KEYS = dict.fromkeys(("paths", "tags", "targets", "iree", "flags"), list) | {"pinned": bool}
_KINDS = {
    str: "a string",
    bool: "true or false",
    int: "a whole number, 0 or more",
    list: "a list of strings",
}


@dataclass(frozen=True)
class Lane:
    """One block of a run. A suite's own keys are the defaults of each of its [[lane]]s."""

    paths: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    """A repro needs one of them."""
    targets: tuple[str, ...] = DEFAULT_TARGETS
    iree: tuple[str, ...] = ("installed",)
    flags: tuple[str, ...] = ()
    pinned: bool = False
    """It keeps its toolchains whatever --iree says, and --target only selects among its targets."""

    def overridden(
        self,
        paths: Sequence[str],
        targets: Sequence[str],
        iree: Sequence[str],
        flags: Sequence[str],
    ) -> "Lane":
        """By the command line, whose flags are added and whose other choices replace."""
        lane = replace(self, paths=tuple(paths) or self.paths, flags=(*self.flags, *flags))
        if not self.pinned:
            return replace(
                lane, targets=tuple(targets) or self.targets, iree=tuple(iree) or self.iree
            )
        kept = (t for t in self.targets if not targets or {t, Target.parse(t).family} & {*targets})
        return replace(lane, targets=tuple(kept))


@dataclass(frozen=True)
class Suite:
    lanes: tuple[Lane, ...] = (Lane(),)
    path: Path | None = None
    description: str = ""
    live_torch: bool = False
    """Also hold the values in golden/ against what torch gives now."""
    triage_seconds: int = 0
    require_run: Sequence[str] = ()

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
    settings = {key: data.pop(key) for key in _SUITE_KEYS if key in data}
    for key, value in settings.items():
        _check(value, _SUITE_KEYS[key], f"{path}: key '{key}'")
    _check_targets(settings.get("require-run", ()), f"{path}: key 'require-run'")
    tables = data.pop("lane", [{}])
    if not (tables and isinstance(tables, list) and all(isinstance(t, dict) for t in tables)):
        raise Fault(f"{path}: key 'lane': expected [[lane]] tables")
    base = _lane(Lane(), data, str(path), [*_SUITE_KEYS, "lane"])
    lanes = [_lane(base, table, f"{path}: lane {n}") for n, table in enumerate(tables, 1)]
    return Suite(tuple(lanes), path, **{k.replace("-", "_"): v for k, v in settings.items()})


def _lane(base: Lane, table: dict[str, Any], place: str, other_keys: Sequence[str] = ()) -> Lane:
    for key, value in table.items():
        if key not in _LANE_KEYS:
            keys = ", ".join([*_LANE_KEYS, *other_keys])
            raise Fault(f"{place}: unknown key '{key}'; the keys here are {keys}")
        _check(value, _LANE_KEYS[key], f"{place}: key '{key}'")
        if key in ("targets", "iree") and not value:
            raise Fault(f"{place}: key '{key}': the list is empty")
    _check_targets(table.get("targets", ()), f"{place}: key 'targets'")
    values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in table.items()}
    return replace(base, **values)


def _check_targets(targets: Sequence[str], place: str) -> None:
    try:
        for target in targets:
            Target.parse(target)
    except Fault as fault:
        raise Fault(f"{place}: {fault}") from None


def _check(value: Any, kind: type, place: str) -> None:
    if (
        type(value) is not kind
        or (isinstance(value, list) and not all(isinstance(item, str) for item in value))
        or (isinstance(value, int) and value < 0)
    ):
        raise Fault(f"{place}: expected {_KINDS[kind]}")
