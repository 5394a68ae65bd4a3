"""The second stage: the nightly wheels between two releases."""

from iree_regress.bisecting.findings import Change, Point
from iree_regress.bisecting.narrowing import narrowed
from iree_regress.bisecting.prober import Prober
from iree_regress.bisecting.timeline import Moment, moment
from iree_regress.bisecting.verdict import Verdict
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain import index, releases
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version


class Nightlies:
    def __init__(self, prober: Prober) -> None:
        self._prober = prober
        self._listings: dict[bool, list[Version] | Fault] = {}

    def narrow(self, change: Change) -> Change:
        before, after = change.before.toolchain, change.after.toolchain
        assert before and after
        first, last = moment(before), moment(after)
        if not first or not last:
            return change.limited("Nightlies were not searched: a side is a build with no date.")
        if first == last:
            return change
        try:
            listed = self._listed({before.version.dated, after.version.dated})
        except Fault as fault:
            return change.limited(
                "Nightlies were not searched: their page is out of reach or lists none "
                f"(IREE_REGRESS_NIGHTLY_INDEX names a mirror); {fault}"
            )
        inside: dict[Moment, Toolchain] = {}
        # A release that was untestable stands for its day's nightly, which is the same commit.
        for toolchain in (*listed, *(point.toolchain for point in change.untestable)):
            if toolchain and (when := moment(toolchain)) and first < when < last:
                inside[when] = toolchain
        if not any(releases.is_nightly(toolchain.version) for toolchain in inside.values()):
            return change.limited("The nightly page lists no wheels between the two sides.")
        found = narrowed(
            self._prober,
            change,
            [inside[when] for when in sorted(inside)],
            lambda toolchain: probe_if_available(self._prober, toolchain, change.target),
            "Nightlies",
        )
        return found or change.limited("The repro is flaky on a nightly inside this range.")

    def _listed(self, kinds: set[bool]) -> list[Toolchain]:
        """The page is asked once, whether or not it answers."""
        versions = []
        for dated in kinds:
            if dated not in self._listings:
                notice("Reading the nightly page")
                try:
                    self._listings[dated] = index.nightlies(dated=dated)
                except Fault as fault:
                    self._listings[dated] = fault
            if isinstance(listing := self._listings[dated], Fault):
                raise listing
            versions += listing
        return list(map(Toolchain.release, sorted(versions)))


def probe_if_available(prober: Prober, toolchain: Toolchain, target: Target) -> Point:
    """A package that cannot be fetched or started is untestable; any other fault stays one."""
    try:
        return prober.probe(toolchain, target)
    except Fault as fault:
        if toolchain.is_at_hand and _starts(toolchain):
            raise
        cause = " ".join(str(fault).split())
        return Point(toolchain.version.name, Verdict.UNTESTABLE, cause, toolchain=toolchain)


def _starts(toolchain: Toolchain) -> bool:
    try:
        with toolchain.open() as programs:
            return bool(programs.version_and_commit)
    except Fault:
        return False
