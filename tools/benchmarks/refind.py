"""Public bugs that a hunt finds again: python tools/benchmarks/refind.py DIR HUNT-OPTION...

The hunt runs in an empty corpus, on the old release that `--iree` names. A finding counts for a
public bug of the real corpus if the two share an op and a symptom, and begin or end with the same
release, as `explain` compares them. Findings that are already in DIR count too.
"""

import subprocess
import sys
from pathlib import Path

from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.session import Session
from iree_regress.hunting.journal import Finding, journal_of
from iree_regress.recognising.known_bugs import KnownBugs, Match
from iree_regress.recognising.sighting import OtherReleases, sighting_of_whole
from iree_regress.repro.corpus import default_corpus
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from metering import print_heading, print_row


def public_match(path: Path, finding: Finding, known: KnownBugs) -> Match | None:
    release = finding.found_by.partition("--iree=")[2].split()[0]
    toolchain = next(Toolchain.release(each) for each in RELEASES if each.name == release)
    with Session() as session:
        plan = make_plan(Repro.load(path), Target.parse(finding.target), toolchain, (), session)
        if not (result := evaluate_uncached(plan)).failures:
            return None
        releases = OtherReleases(map(Toolchain.release, RELEASES))
        matches = known.matches(sighting_of_whole(plan, result, releases))
    return next((m for m in matches if m.bug.repro.issues and _agrees(m)), None)


def _agrees(match: Match) -> bool:
    def says(*starts: str) -> bool:
        return any(reason.startswith(starts) for reason in match.reasons)

    has_boundary = says("both are fixed in", "both begin in", "both fail on")
    return says("both have") and has_boundary and not (match.ruled_out or says("on "))


if __name__ == "__main__":
    folder, corpus = Path(sys.argv[1]).absolute(), KnownBugs.of(default_corpus())
    (folder / "repros").mkdir(parents=True, exist_ok=True)
    if options := sys.argv[2:]:
        subprocess.run([sys.executable, "-m", "iree_regress", "hunt", *options], cwd=folder)
    with journal_of(findings := folder / "findings") as journal:
        found = journal.findings
    print_heading("Finding", "Case", "Public bug", "Sure")
    reports = set()
    for each in found:
        if match := public_match(findings / each.file, each, corpus):
            reports.add(match.bug.repro.issues[0])
            print_row(each.file, each.case, match.bug.repro.id, "yes" if match.sure else "no")
    print(f"{len(reports)} public bugs among {len(found)} findings")
