"""Check that the commit of each FIX line lies inside its repro's recorded boundary.

The record has to show the bug on the release that the line names, and not that bug on the next
one. The commit has to be in that next release, and not in the one named. A pull request stands for
the commit whose subject ends in its number. A commit of torch-mlir is in a release if it is in the
submodule that the release pins.

Where a clone lacks what a release was built from, the commit's date is compared with the release's,
and the line is counted apart. Exits 1 if a line is outside its boundary.
"""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import click

from iree_regress.bisecting.clone import Repository, open_repository
from iree_regress.failures.fingerprint import same_bug
from iree_regress.records.record import Record, load_record
from iree_regress.repro.corpus import find_repros, load_repro
from iree_regress.repro.fixes import Fix
from iree_regress.toolchain.releases import COMMITS, CUT_ON, RELEASES
from iree_regress.toolchain.targets import DEFAULT_TARGETS
from iree_regress.toolchain.versions import Version

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
INSIDE = "inside, by ancestry"


@dataclass
class Project:
    url: str
    clone: Repository
    built_from: dict[str, str]
    """By release."""

    @cached_property
    def pull_requests(self) -> dict[str, str]:
        log = self.clone.git("log", "--reverse", "--format=%H %s")
        return {n: sha for sha, n in re.findall(r"(?m)^(\w+) .*\(#(\d+)\)$", log)}

    def commit_of(self, change: str) -> str:
        if change.startswith(f"{self.url}/pull/"):
            return self.pull_requests.get(change.rpartition("/")[2], "")
        return self.clone.resolve(change.removeprefix(f"{self.url}/commit/"))

    def is_in(self, sha: str, release: Version) -> bool | None:
        """None if the clone cannot tell."""
        built = self.clone.resolve(self.built_from.get(release.name, ""))
        return self.clone.merge_base(sha, built) == sha if built else None

    def is_dated_before(self, sha: str, release: Version) -> bool:
        day = self.clone.git("show", "--no-patch", "--format=%cs", sha)
        return day.replace("-", "") <= CUT_ON.get(release.name, release.name).replace("-", "")


def goes_away_on(record: Record, bad: Version, good: Version) -> str:
    """The first target on which it does."""
    for target in DEFAULT_TARGETS:
        found = {entry.version: entry.fingerprint for entry in record.variant(target)}
        before, after = found.get(bad), found.get(good)
        if before and after and before.reproduced and not same_bug(after, before):
            return target
    return ""


def judge(fix: Fix, record: Record, projects: list[Project]) -> str:
    if fix.after >= RELEASES[-1]:
        return "not checked: no release has the fix yet"
    following = RELEASES[RELEASES.index(fix.after) + 1]
    if not goes_away_on(record, fix.after, following):
        return "outside: the record has no such boundary"
    for project in projects:
        if sha := project.commit_of(fix.change):
            break
    else:
        return "not checked: no clone has the commit"
    old, new = project.is_in(sha, fix.after), project.is_in(sha, following)
    # A submodule lags, so an early date says nothing of a commit of torch-mlir.
    if old or (old is None and project is projects[0] and project.is_dated_before(sha, fix.after)):
        return "outside: the release that it names has the commit"
    if new is False or (new is None and not project.is_dated_before(sha, following)):
        return "outside: the next release lacks the commit"
    return "not contradicted, by date" if None in (old, new) else INSIDE


@click.command(help=__doc__)
@click.argument("iree", type=FOLDER)
@click.option("--torch-mlir", type=FOLDER, help="A clone of torch-mlir, to check its fixes too.")
def main(iree: Path, torch_mlir: Path | None) -> None:
    clone = open_repository(iree)
    projects = [Project("https://github.com/iree-org/iree", clone, COMMITS)]
    if torch_mlir:
        pins = {
            name: clone.attempt("rev-parse", "-q", "--verify", f"{sha}:third_party/torch-mlir")[1]
            for name, sha in COMMITS.items()
        }
        url = "https://github.com/llvm/torch-mlir"
        projects.append(Project(url, open_repository(torch_mlir), pins))
    counts: Counter[str] = Counter()
    for location in find_repros([Path(__file__).parents[2] / "repros"]):
        repro = load_repro(location.path)
        for fix, _ in repro.fixes:
            counts[answer := judge(fix, load_record(repro), projects)] += 1
            if answer != INSIDE:
                click.echo(f"{repro.id}: {fix}: {answer}")
    for answer, count in counts.most_common():
        click.echo(f"{count} {answer}")
    sys.exit(any(answer.startswith("outside") for answer in counts))


if __name__ == "__main__":
    main()
