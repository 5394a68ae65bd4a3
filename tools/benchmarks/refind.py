"""Public bugs that hunts have found again: python tools/benchmarks/refind.py FINDINGS...

Each folder is from a hunt on an old release, in a corpus with an empty repros/. A finding counts
for a public bug of the real corpus if `explain` is sure of it. It also counts if the two share an
op and an outcome, are fixed in the same release, and differ on no release beside either end.
"""

import sys
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import make_plan
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.session import Session
from iree_regress.hunting.causes import families, is_refusal, torch_families
from iree_regress.hunting.journal import Finding, journal_of
from iree_regress.recognising.known_bugs import KnownBug, KnownBugs
from iree_regress.recognising.releases import compare, span_at
from iree_regress.recognising.sighting import Sighting
from iree_regress.recognising.traits import traits_of
from iree_regress.repro.corpus import default_corpus
from iree_regress.repro.repro import Repro
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version
from metering import print_heading, print_row


def public_bugs(path: Path, finding: Finding, known: KnownBugs) -> Iterator[tuple[KnownBug, str]]:
    """Each with what it has in common with the finding."""
    release = Version.parse(finding.found_by.partition("--iree=")[2].split()[0])
    ops = families(traits_of(program := path.read_text()).ops)
    with Session() as session:
        target = Target.parse(finding.target)
        plan = make_plan(Repro.load(path), target, Toolchain.release(release), (), session)

        @cache
        def rerun(version: Version) -> Result:
            return evaluate_uncached(plan.on(Toolchain.release(version)))

        def has_bug(result: Result) -> bool:
            return result.outcome is rerun(release).outcome and not is_refusal(result.failures[0])

        if not rerun(release).failures:
            return
        failure = rerun(release).failures[0]
        for match in known.matches(Sighting(failure, finding.target, release, program, rerun)):
            if match.sure and match.bug.repro.issues:
                yield match.bug, "; ".join(match.reasons)
        for bug in known.bugs:
            shown = bug.repro.issues and bug.shown_on(finding.target, release)
            if not (shown and ops & torch_families(bug)):
                continue
            span = span_at(bug.entries_for(finding.target), release)
            if span and shown.outcome is rerun(release).outcome:
                seen = compare(span, release, rerun, has_bug)
                ends = [each for each in seen.agreements if each.startswith("both are fixed")]
                if ends and not seen.doubts:
                    yield bug, "; ".join(ends)


if __name__ == "__main__":
    corpus, reports = KnownBugs.of(default_corpus()), set()
    print_heading("Case", "Public bug", "Evidence")
    for folder in map(Path, sys.argv[1:]):
        with journal_of(folder) as journal:
            findings = journal.findings
        for each in findings:
            for bug, evidence in islice(public_bugs(folder / each.file, each, corpus), 1):
                reports.add(bug.repro.issues[0])
                print_row(each.case, bug.repro.id, evidence)
    print(f"{len(reports)} public bugs")
