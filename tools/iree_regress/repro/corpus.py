"""Finding repros. A corpus is any folder that holds a repros/."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.repro.lit_tree import config_around, readers, reasons_to_pass_over
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED = _PACKAGE / "bundled"
_NEARLY_MLIR = re.compile(r"(?i).*\.(mlir|mlri|milr)(bc|\.txt)?\s*")
_MISNAMED = "only files that end in .mlir are repros: rename it, or move it into an Inputs/ folder"


@dataclass(frozen=True)
class Location:
    """A repro that is not read yet, so that one malformed file does not hide the others."""

    id: str
    path: Path
    corpus: Path | None
    if_bare: str = ""
    """Why it is no test if it has no directive. A file that was named always is one."""
    problem: str = ""
    """Why it cannot be run, whatever it holds."""

    def load(self) -> Repro:
        if self.problem:
            raise Fault(f"{self.path}: {self.problem}")
        repro = Repro.load(self.path, self.id, self.corpus)
        if self.if_bare and not repro.directives and not repro.references:
            return replace(repro, passed_over=self.if_bare)
        if repro.stamp and not repro.stamp[0]:  # As a failed export leaves: IREE is not to blame.
            raise Fault(f"{self.path}: the file is empty")
        return repro


def default_corpus() -> Path:
    """The one around the current folder, else the one that came with this package."""
    here = Path.cwd()
    for folder in (here, *here.parents, bundled_corpus()):
        if (folder / "repros").is_dir():
            return folder
    raise Fault(f"there is no repros/ folder in or above {here}")


def bundled_corpus() -> Path:
    """Inside a wheel, or else at the top of the clone that this package runs from."""
    return _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parents[1]


def check_writable(corpus: Path) -> None:
    if corpus.resolve().is_relative_to(_PACKAGE):
        raise Fault(
            f"{corpus} is part of the installed package: work in a clone or your own corpus"
        )


def locate(path: Path, named_folder: Path | None = None) -> Location:
    """A link that leads out of a corpus, or out of the named folder, counts as a part of it."""
    real, linked = path.parent.resolve() / path.name, Path(os.path.abspath(path))
    for spelling in (real, linked):
        if repros := next((p for p in spelling.parents if p.name == "repros"), None):
            corpus, name = repros.parent.resolve(), spelling.relative_to(repros)
            return Location(name.with_suffix("").as_posix(), corpus / "repros" / name, corpus)
    name = linked.relative_to(os.path.abspath(named_folder or linked.parent))
    return Location(name.with_suffix("").as_posix(), real, None)


def locations_in(folder: Path) -> dict[Path, Location]:
    """By the path under `folder` at which each was found. `run` and pytest both collect these.

    What looks like a repro and cannot be run as one has a problem, and is never left out.
    """
    found, misnamed = {}, False
    for path, problem in _walk(folder, set()):
        if problem or path.suffix == ".mlir":
            found[path] = replace(locate(path, folder), problem=problem)
        elif _NEARLY_MLIR.fullmatch(path.name):
            found[path], misnamed = replace(locate(path, folder), problem=_MISNAMED), True
    data = readers([at.path for at in found.values() if not at.problem]) if misnamed else {}
    reasons = reasons_to_pass_over([at.path for at in found.values() if not at.corpus])
    return {
        path: replace(at, if_bare="" if at.corpus else reasons.get(at.path, ""))
        for path, at in found.items()
        if at.problem != _MISNAMED
        or not (at.path in data or (not at.corpus and config_around(at.path.parent)))
    }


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
            locations = list(locations_in(folder).values())
        elif path.suffix == ".py":
            raise Fault(f"{path} is a reference: name the .mlir file that uses it")
        else:
            locations = [locate(path)]
        for location in locations:
            found.setdefault(location.path, location)
    return _with_unique_ids(list(found.values()))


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


def _walk(folder: Path, seen: set[Path]) -> Iterator[tuple[Path, str]]:
    """Each file, or what is in the way. Links are followed, but into no folder twice."""
    seen.add(folder.resolve())
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield folder / "*", f"cannot be listed: {error.strerror}"
        return
    for path in paths:
        if path.name == "Inputs" or path.name.startswith("."):
            continue
        if os.path.isdir(path):
            leads_back = path.is_symlink() and folder.resolve().is_relative_to(path.resolve())
            if path.resolve() not in seen and not leads_back:
                yield from _walk(path, seen)
        elif os.path.exists(path) or path.suffix:
            yield path, ""
        else:
            yield path, "a link that leads nowhere; if it was to a folder of repros, they are lost"


def _with_unique_ids(locations: list[Location]) -> list[Location]:
    """Results go by ID. That of a loose file can be lengthened, but a corpus's names a record."""
    namesakes = defaultdict(list)
    for location in locations:
        if not location.problem:
            namesakes[location.id].append(location)
    changed = {}
    for id, clashing in namesakes.items():
        if len(clashing) == 1:
            continue
        base = os.path.commonpath([at.path for at in clashing])
        first = next((at for at in clashing if at.corpus), None)
        for at in clashing:
            if not at.corpus:
                longer = at.path.relative_to(base).with_suffix("").as_posix()
                changed[at.path] = replace(at, id=longer)
            elif first and at is not first:
                problem = f"{first.path} has the ID {id} too: run one corpus at a time"
                changed[at.path] = replace(at, problem=problem)
    return [changed.get(location.path, location) for location in locations]
