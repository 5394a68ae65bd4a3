"""Finding repros. A corpus is any folder that holds a repros/."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.repro.lit_tree import reasons_to_pass_over
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED = _PACKAGE / "bundled"


@dataclass(frozen=True)
class Location:
    """A repro that is not read yet, so that one malformed file does not hide the others."""

    id: str
    path: Path
    corpus: Path | None
    if_bare: str = ""
    """Why it is no test if it has no directive. A file that was named always is one."""

    def load(self) -> Repro:
        repro = Repro.load(self.path, self.id, self.corpus)
        if self.if_bare and not repro.directives and not repro.references:
            return replace(repro, passed_over=self.if_bare)
        if repro.stamp and not repro.stamp[0]:  # As a failed export leaves: IREE is not to blame.
            raise Fault(f"{self.path}: the file is empty")
        return repro


def default_corpus() -> Path:
    """The one around the current folder, else the one that came with this package."""
    here = Path.cwd()
    for folder in (here, *here.parents, _BUNDLED, _PACKAGE.parents[1]):
        if (folder / "repros").is_dir():
            return folder
    raise Fault(f"there is no repros/ folder in or above {here}")


def check_writable(corpus: Path) -> None:
    if corpus.resolve().is_relative_to(_PACKAGE):
        raise Fault(
            f"{corpus} is part of the installed package: work in a clone or your own corpus"
        )


def locate(path: Path, named_folder: Path | None = None) -> Location:
    path = path.parent.resolve() / path.name
    for folder in path.parents:
        if folder.name == "repros":
            return Location(
                path.relative_to(folder).with_suffix("").as_posix(), path, folder.parent
            )
    base = named_folder.resolve() if named_folder else path.parent
    return Location(path.relative_to(base).with_suffix("").as_posix(), path, None)


def find_repros(
    paths: Sequence[str | Path] = (), corpus: Path | None = None, *, anchored: bool = False
) -> list[Location]:
    """From files, folders, and IDs or areas of `corpus`; by default all of it.

    `anchored` paths are looked up in the corpus alone, and not in the current folder.
    """
    found: dict[Path, Location] = {}
    for given in paths or [corpus or default_corpus()]:
        path = _existing(Path(given), corpus, anchored)
        if path.is_dir():
            folder = path / "repros" if (path / "repros").is_dir() else path
            locations = [locate(file, folder) for file in _programs_in(folder.resolve())]
            reasons = reasons_to_pass_over([at.path for at in locations if not at.corpus])
            locations = [replace(at, if_bare=reasons.get(at.path, "")) for at in locations]
        elif path.suffix == ".py":
            raise Fault(f"{path} is a reference: name the .mlir file that uses it")
        else:
            locations = [locate(path)]
        for location in locations:
            found.setdefault(location.path, location)
    return list(found.values())


def load_repro(path: str | Path) -> Repro:
    """Exactly one repro, by its file or its ID."""
    locations = find_repros([path])
    if len(locations) != 1:
        raise Fault(f"{path} holds {len(locations)} repros, where one is needed")
    return locations[0].load()


def load_all(locations: Iterable[Location]) -> tuple[list[Repro], dict[str, Fault]]:
    """The repros that are well formed, and the fault of each other one by its ID."""
    repros, faults = [], {}
    for location in locations:
        try:
            repros.append(location.load())
        except Fault as fault:
            faults[location.id] = fault
    return repros, faults


def _existing(path: Path, corpus: Path | None, anchored: bool) -> Path:
    if path.exists() and (path.is_absolute() or not anchored):
        return path
    repros = (corpus or default_corpus()) / "repros"
    for candidate in (repros / path, repros / f"{path}.mlir", repros.parent / path):
        if candidate.exists():
            return candidate
    raise Fault(f"{path}: no such file or folder, and no such repro in {repros}")


def _programs_in(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*.mlir")
        if not any(p == "Inputs" or p.startswith(".") for p in path.relative_to(folder).parts)
    )
