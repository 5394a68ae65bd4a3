"""From what the user asked for to the list of evaluations."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from iree_regress.records.record import Record, check_reference_is_there, load_record
from iree_regress.records.results_file import JobFault
from iree_regress.repro.conditions import evaluate_list
from iree_regress.repro.corpus import Location, find_repros, load_all
from iree_regress.repro.directives import comma_list
from iree_regress.repro.repro import Repro
from iree_regress.running.suites import Lane, Suite
from iree_regress.system.faults import Fault
from iree_regress.toolchain.releases import CHIP_FLAGS
from iree_regress.toolchain.selection import select_toolchains
from iree_regress.toolchain.targets import NO_TARGET, Target
from iree_regress.toolchain.toolchain import Toolchain


@dataclass(frozen=True)
class Job:
    repro: Repro = field(compare=False)
    record: Record = field(compare=False)
    path: Path
    target: Target
    toolchain: Toolchain
    flags: tuple[str, ...]

    @property
    def variant(self) -> str:
        return " ".join([str(self.target), self.toolchain.version.name, *self.flags])

    def __str__(self) -> str:
        return f"{self.repro.id} [{self.variant}]"


@dataclass(frozen=True)
class Matrix:
    """A lane, with its names looked up."""

    locations: dict[Path, Location] | None
    """None for whichever repros are offered."""
    tags: frozenset[str]
    targets: list[Target]
    toolchains: list[Toolchain]
    flags: tuple[str, ...]

    def jobs(self, repro: Repro, record: Record) -> Iterator[Job]:
        if self.locations is not None and repro.path not in self.locations:
            return
        if self.tags and not self.tags & set(repro.tags):
            return
        targets = [NO_TARGET] if repro.plain else [t for t in self.targets if applies(repro, t)]
        for toolchain in self.toolchains:
            for target in targets:
                yield Job(
                    repro, record, repro.path, target, toolchain, () if repro.plain else self.flags
                )


def applies(repro: Repro, target: Target) -> bool:
    """A TARGETS line with conditions is left to the evaluation, which knows the version."""
    lines = repro.named("TARGETS")
    named = {family for line in lines for family in comma_list(line.value)}
    return all(line.conditions for line in lines) or target.family in named


def resolve_lanes(suite: Suite, lanes: Sequence[Lane], *, find_all: bool = True) -> list[Matrix]:
    """Without `find_all`, a lane with no paths takes whichever repros it is offered."""
    known: dict[str, Toolchain] = {}
    matrices = []
    for lane in lanes:
        with _blaming(suite, "iree", any(lane.iree == own.iree for own in suite.lanes)):
            toolchains = [known.setdefault(t.spec, t) for t in select_toolchains(lane.iree)]
        locations = None
        if lane.paths or find_all:
            anchored = any(lane.paths == own.paths for own in suite.lanes)
            with _blaming(suite, "paths", anchored):
                found = find_repros(lane.paths, suite.corpus, anchored=anchored)
            locations = {location.path: location for location in found}
            if lane.tags and anchored:
                with _blaming(suite, "tags", from_suite=True):
                    _check_tags(lane.tags, found)
        targets = list(dict.fromkeys(map(Target.parse, lane.targets)))
        flags = tuple(map(with_absolute_path, lane.flags))
        matrices.append(Matrix(locations, frozenset(lane.tags), targets, toolchains, flags))
    in_suite = {with_absolute_path(flag) for lane in suite.lanes for flag in lane.flags}
    for flag in dict.fromkeys(flag for matrix in matrices for flag in matrix.flags):
        with _blaming(suite, "flags", flag in in_suite):
            check_flags([flag], list(known.values()))
    return matrices


def plan_jobs(
    matrices: Sequence[Matrix],
    keyword: str = "",
    choose: Callable[[Repro, Record], list[Job]] | None = None,
) -> tuple[list[Job], list[JobFault]]:
    """`choose` gives a repro's jobs, in place of the matrices' targets and toolchains."""
    locations = {path: at for matrix in matrices for path, at in (matrix.locations or {}).items()}
    jobs: list[Job] = []
    faults = []
    for location in locations.values():
        if not matches_keyword(keyword, location.id):
            continue
        try:
            jobs += choose(*_loaded(location)) if choose else jobs_for(location, matrices)
        except Fault as fault:
            faults.append(JobFault(location.id, str(fault)))
    return jobs, faults


def jobs_for(location: Location, matrices: Sequence[Matrix]) -> list[Job]:
    repro, record = _loaded(location)
    return list(dict.fromkeys(job for matrix in matrices for job in matrix.jobs(repro, record)))


def _loaded(location: Location) -> tuple[Repro, Record]:
    repro = location.load()
    record = load_record(repro)
    check_reference_is_there(repro, record)
    return repro, record


def check_flags(flags: Sequence[str], toolchains: Sequence[Toolchain]) -> None:
    """A flag that no toolchain knows is a typo, which must not pass for `unsupported`."""
    any_spelling = {flag for spellings in CHIP_FLAGS.values() for flag in spellings}
    for flag in dict.fromkeys(flags):
        if not flag.startswith("-"):
            raise Fault(f"--flag {flag}: a flag starts with a dash, as in --flag=--name=value")
        if flag.partition("=")[0] in any_spelling:
            continue
        complaint = ""
        for toolchain in sorted(toolchains, key=lambda t: (t.is_at_hand, t.version), reverse=True):
            with toolchain.open() as programs:
                if not (complaint := programs.complaint_about(flag)):
                    break
        if complaint:
            raise Fault(f"no toolchain of this run takes the flag {flag}: {complaint}")


def with_absolute_path(flag: str) -> str:
    """The compiler runs in a folder of its own."""
    name, _, value = flag.rpartition("=")
    is_file = name and "." in value and len(value) < 255 and Path(value).is_file()
    return f"{name}={Path(value).absolute()}" if is_file else flag


def _check_tags(tags: Sequence[str], locations: Sequence[Location]) -> None:
    """A misspelt tag would leave its repros out of a run that stays green."""
    repros, malformed = load_all(locations)
    unused = set(tags).difference(*(repro.tags for repro in repros))
    if unused and not malformed:
        raise Fault(f"no repro has the tag {', '.join(sorted(unused))}")


def matches_keyword(keyword: str, id: str) -> bool:
    """As pytest's -k: words found in the ID, with and, or, not and parentheses."""
    words = {"and": "&&", "or": "||", "not": "!", "(": "(", ")": ")"}
    tokens = re.findall(r"[()]|[^\s()]+", keyword)
    expression = " ".join(words.get(token, f"word{n}") for n, token in enumerate(tokens))
    try:
        return not keyword or all(
            evaluate_list(expression, lambda name: tokens[int(name[4:])].lower() in id.lower())
        )
    except ValueError:
        raise Fault(f"-k '{keyword}': expected words joined by and, or, not") from None


@contextmanager
def _blaming(suite: Suite, key: str, from_suite: bool) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        if suite.path and from_suite:
            raise Fault(f"{suite.path}: key '{key}': {fault}") from None
        raise
