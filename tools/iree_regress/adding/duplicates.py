"""Whether the corpus has a new repro's bug already, in another program."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.result import Result
from iree_regress.recognising.known_bugs import KnownBugs, Match
from iree_regress.recognising.sighting import OtherReleases, sighting_of_whole
from iree_regress.recognising.traits import op_names
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice


def duplicates_of(
    plan: Plan, result: Result, corpus: Path, releases: OtherReleases, workers: int
) -> list[Match]:
    """Only those with the same ops. The sure ones come first."""
    sighting = sighting_of_whole(plan, result, releases)
    known = KnownBugs.of(corpus)
    if not known.may_have(sighting):
        return []
    notice("comparing it with the bugs of the corpus")
    if len(op_names(sighting.program)) > 1:
        from iree_regress.reducing.blame import find_blame

        with suppress(Fault):
            sighting = find_blame(plan, result, workers=workers).sighting(releases)
    matches = (match for match in known.matches(sighting) if match.bug.repro.id != plan.repro.id)
    return [match for match in matches if match.same_ops and not match.ruled_out]


def duplicate_lines(matches: Sequence[Match], *, is_refused: bool) -> Iterator[str]:
    for match in matches:
        verb = "is" if match.sure else "may be"
        yield f"This {verb} the bug of {match.bug.repro.id}: {'; '.join(match.reasons)}."
    if is_refused:
        yield (
            "Nothing was written. To cite a second report, add its ISSUE line to that repro. "
            "To keep this program too, give --keep-duplicate."
        )
