"""How high `bisect --repo` ranks the commit that each repro's FIX line names.

The range is that between the release which the line names and the next one. For a fix in
torch-mlir, the right answer is the commit that moved IREE's submodule over it, and these are
counted apart; that needs the clone's submodule. Where the clone ends before the next release,
so does the range. The fixes are split into two halves by a hash, so that repros with one fix stay
together. The ranking's weights were set on the half `tuning`.

The time is CPU time, for all that `--repo` adds to a search: four compiles, git, and the ranking.
"""

import hashlib
import itertools
import json
import os
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from statistics import median

import click

from fix_commits import FOLDER, Project, goes_away_on
from iree_regress.bisecting.clone import Repository, open_repository
from iree_regress.bisecting.suspects.clues import Clues, Contrast
from iree_regress.bisecting.suspects.dumps import dump_repro, dump_trivial
from iree_regress.bisecting.suspects.patches import read_history
from iree_regress.bisecting.suspects.ranking import rank
from iree_regress.bisecting.suspects.trace import Trace, read_trace
from iree_regress.evaluation.evaluate import evaluate
from iree_regress.evaluation.plan import Plan, make_plan
from iree_regress.evaluation.session import Session
from iree_regress.records.record import load_record
from iree_regress.records.result_json import result_from_json, result_to_json
from iree_regress.repro.corpus import find_repros, load_repro
from iree_regress.repro.repro import Repro
from iree_regress.running.targets import fixed_chip
from iree_regress.system.files import digest_of
from iree_regress.toolchain.releases import COMMITS, RELEASES
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version
from metering import print_heading, print_row

IREE, TORCH_MLIR = "https://github.com/iree-org/iree", "https://github.com/llvm/torch-mlir"
SUBMODULE = "third_party/torch-mlir"
ENDS = attrgetter("ends")


@dataclass(frozen=True)
class Case:
    repro: Repro
    target: Target
    releases: tuple[Version, Version]
    ends: tuple[str, str]
    fix: str
    """The commit that the FIX line names."""
    answer: str
    """IREE's commit that has it."""

    @property
    def half(self) -> str:
        return "held-out" if hashlib.sha256(self.fix.encode()).digest()[0] % 2 else "tuning"


@dataclass(frozen=True)
class Measured:
    case: Case
    place: int
    commits: int
    seconds: float


def cases(corpus: Path, clone: Repository) -> Iterator[Case]:
    iree = Project(IREE, clone, COMMITS)
    stored = clone.git_path(f"modules/{SUBMODULE}")
    torch_mlir = Project(TORCH_MLIR, Repository(stored), {}) if stored.is_dir() else None
    for location in find_repros([corpus / "repros"]):
        repro = load_repro(location.path)
        for fix, _ in repro.fixes:
            if fix.after >= RELEASES[-1]:
                continue
            releases = fix.after, RELEASES[RELEASES.index(fix.after) + 1]
            old, new = (clone.resolve(COMMITS[release.name]) for release in releases)
            # A clone that ends before the next release still has the start of the range.
            ends = old, new or clone.resolve("HEAD")
            if not old or not (target := goes_away_on(load_record(repro), *releases)):
                continue
            sha = answer = iree.commit_of(fix.change)
            if not sha and torch_mlir and (sha := torch_mlir.commit_of(fix.change)):
                answer = bump_over(sha, torch_mlir.clone, clone, ends)
            if answer in clone.git("rev-list", ends[1], f"^{old}").split():
                yield Case(repro, Target.parse(target), releases, ends, sha, answer)


def bump_over(sha: str, submodule: Repository, clone: Repository, ends: tuple[str, str]) -> str:
    def has_it(commit: str) -> bool | None:
        pin = submodule.resolve(clone.git("rev-parse", f"{commit}:{SUBMODULE}"))
        return submodule.merge_base(sha, pin) == sha if pin else None

    bumps = clone.git("rev-list", "--reverse", ends[1], f"^{ends[0]}", "--", SUBMODULE).split()
    return next((bump for bump in bumps if has_it(bump) and has_it(f"{bump}^") is False), "")


def kept(file: Path, dump: Callable[[Plan, Path], None], plan: Plan) -> tuple[Trace, float]:
    """With the CPU time that the compile took when it was made."""
    timing = file.with_suffix(".seconds")
    if not timing.exists():
        started = cpu_seconds()
        dump(plan, file)
        timing.write_text(str(cpu_seconds() - started))
    started = cpu_seconds()
    return read_trace(file), float(timing.read_text()) + cpu_seconds() - started


def clues_of(case: Case, keep: Path, session: Session) -> tuple[Clues, float]:
    """What `bisect` gathers once it has found the two releases, and the CPU time for that."""
    name = f"{case.repro.id.replace('/', '-')}-{case.releases[0]}"
    (folder := keep / name).mkdir(parents=True, exist_ok=True)
    sides = list(map(Toolchain.release, case.releases))
    target = fixed_chip(case.repro, case.target, sides[1], (), session)
    plans = [make_plan(case.repro, target, side, (), session) for side in sides]
    if not (file := folder / "result.json").exists():
        result = evaluate(case.repro, case.target, sides[0], (), session)
        file.write_text(json.dumps(result_to_json(result)))
    failure = next(iter(result_from_json(json.loads(file.read_text())).failures), None)
    own, trivial = [], []
    for plan, side in zip(plans, ("before", "after"), strict=True):
        own.append(kept(folder / f"{side}.gz", dump_repro, plan))
        setting = digest_of(plan.target, plan.recipe.flags, plan.recipe.devices, plan.repro.plain)
        file = keep / f"trivial-{plan.toolchain.version}-{setting[:12]}.gz"
        trivial.append(kept(file, dump_trivial, plan))
    contrasts = (Contrast(*(trace for trace, _ in pair)) for pair in (own, trivial))
    clues = Clues(
        target.family, True, failure, next(contrasts), next(contrasts), plans[0].recipe.flags
    )
    return clues, sum(seconds for _, seconds in own + trivial)


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def measure(chosen: list[Case], clone: Repository, keep: Path) -> Iterator[Measured]:
    with Session() as session:
        for ends, group in itertools.groupby(sorted(chosen, key=ENDS), ENDS):
            started = cpu_seconds()
            history = read_history(clone, *ends)
            reading = cpu_seconds() - started
            for case in group:
                clues, compiling = clues_of(case, keep, session)
                started = cpu_seconds()
                order = [each.patch.sha for each in rank(clues, history)]
                seconds = reading + compiling + cpu_seconds() - started
                place = order.index(case.answer) + 1
                outcome = clues.failure.outcome if clues.failure else "pass"
                print_row(case.repro.id, outcome, place, len(order), f"{seconds:.1f}")
                yield Measured(case, place, len(order), seconds)


def summarise(name: str, results: list[Measured]) -> None:
    if not results:
        return
    places = [each.place for each in results]
    counts = (sum(place <= top for place in places) for top in (1, 5, 10))
    print_row(
        name,
        len(results),
        *(f"{count} ({count / len(places):.0%})" for count in counts),
        median(each.commits for each in results),
        f"{median(each.seconds for each in results):.1f}",
        f"{max(each.seconds for each in results):.1f}",
    )


@click.command(help=__doc__)
@click.argument("iree", type=FOLDER)
@click.option("--half", type=click.Choice(["tuning", "held-out"]), help="Default: both.")
@click.option("--corpus", type=FOLDER, default=Path(__file__).parents[2])
@click.option("--not-in", type=FOLDER, help="An older corpus, whose fixes are left out.")
@click.option("--keep", type=Path, help="A folder that keeps the compiles' dumps for a later run.")
def main(
    iree: Path, half: str | None, corpus: Path, not_in: Path | None, keep: Path | None
) -> None:
    clone = open_repository(iree)
    seen = {case.fix for case in cases(not_in, clone)} if not_in else set()
    chosen = [c for c in cases(corpus, clone) if half in (None, c.half) and c.fix not in seen]
    print_heading("Repro", "Outcome", "Place", "Commits", "CPU s")
    with tempfile.TemporaryDirectory() as scratch:
        results = list(measure(chosen, clone, keep or Path(scratch)))
    click.echo()
    print_heading(
        *("Fixed in", "Cases", "First", "Top 5", "Top 10"),
        *("Median commits", "Median CPU s", "Most CPU s"),
    )
    for name, is_own in (("IREE", True), ("torch-mlir", False)):
        group = [each for each in results if (each.case.fix == each.case.answer) == is_own]
        summarise(name, group)
        worst = {each.case.fix: each for each in sorted(group, key=lambda each: each.place)}
        summarise(f"{name}, each fix once, by its worst repro", list(worst.values()))


if __name__ == "__main__":
    main()
