"""suites/NAME.toml: a named run of repros x targets x toolchains x extra flags."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import msgspec

from iree_regress.repro.corpus import default_corpus
from iree_regress.system.faults import Fault
from iree_regress.toolchain.targets import DEFAULT_TARGETS, Target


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
    """Also compare the values in golden/ with what torch gives now."""
    triage_seconds: int = 0
    require_run: Sequence[str] = ()

    @property
    def corpus(self) -> Path | None:
        """The one that its paths are in."""
        holder = self.path.resolve().parents[1] if self.path else None
        return holder if holder and (holder / "repros").is_dir() else None


_SomeNames = Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]


class _LaneTable(msgspec.Struct, forbid_unknown_fields=True, rename="kebab"):
    paths: tuple[str, ...] | None = None
    tags: tuple[str, ...] | None = None
    targets: _SomeNames | None = None
    iree: _SomeNames | None = None
    flags: tuple[str, ...] | None = None
    pinned: bool | None = None


class _SuiteFile(_LaneTable):
    description: str = ""
    live_torch: bool = False
    triage_seconds: Annotated[int, msgspec.Meta(ge=0)] = 0
    require_run: tuple[str, ...] = ()
    lane: Annotated[list[_LaneTable], msgspec.Meta(min_length=1)] | None = None


def load_suite(name: str, corpus: Path | None = None) -> Suite:
    """By its name in the corpus's suites/, or by its path."""
    path = Path(name)
    if path.suffix != ".toml":
        path = (corpus or default_corpus()) / "suites" / f"{name}.toml"
    if not path.is_file():
        others = ", ".join(sorted(other.stem for other in path.parent.glob("*.toml")))
        raise Fault(f"there is no suite {path}" + (f"; there are: {others}" if others else ""))
    try:
        file = msgspec.convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), _SuiteFile)
    except ValueError as error:
        raise Fault(f"{path}: {error}") from None
    _check_targets(file.require_run, f"{path}: key 'require-run'")
    base = _lane(Lane(), file, str(path))
    lanes = [_lane(base, t, f"{path}: lane {n}") for n, t in enumerate(file.lane or (), 1)]
    settings = file.description, file.live_torch, file.triage_seconds, file.require_run
    return Suite(tuple(lanes or [base]), path, *settings)


def _lane(base: Lane, table: _LaneTable, place: str) -> Lane:
    _check_targets(table.targets or (), f"{place}: key 'targets'")
    given = {key: getattr(table, key) for key in _LaneTable.__struct_fields__}
    return replace(base, **{key: value for key, value in given.items() if value is not None})


def _check_targets(targets: Sequence[str], place: str) -> None:
    try:
        for target in targets:
            Target.parse(target)
    except Fault as fault:
        raise Fault(f"{place}: {fault}") from None
