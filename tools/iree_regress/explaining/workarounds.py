"""Releases and flags with which a failing program passes.

Each is tried on the ops to blame first, which is quick, and counts only once the whole passes.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.result import Result
from iree_regress.explaining.finding import Workaround
from iree_regress.failures.failure import Outcome
from iree_regress.recognising.known_bugs import Match
from iree_regress.recognising.sighting import OtherReleases
from iree_regress.reducing.blame import Blame
from iree_regress.reducing.bug import summary
from iree_regress.system.faults import Fault
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

# For each flag its values, of which the first that helps is offered.
FLAGS = {
    "--iree-opt-level": ("O0", "O1", "O2", "O3"),
    "--iree-opt-const-eval": ("false",),
    "--iree-opt-const-expr-hoisting": ("false",),
    "--iree-opt-data-tiling": ("false", "true"),
}


@dataclass
class WorkaroundSearch:
    plan: Plan
    failed: Result
    releases: OtherReleases
    blame: Blame | None = None
    notes: list[str] = field(default_factory=list)

    def by_flag(self) -> Iterator[Workaround]:
        plan = self.plan
        with plan.toolchain.open() as programs:
            names = list(filter(programs.knows, FLAGS))
        for name in names:
            flags = (f"{name}={value}" for value in FLAGS[name])
            new = (flag for flag in flags if flag not in (*plan.recipe.flags, *plan.flags))
            yield from filter(None, [next(filter(None, map(self._with_flag, new)), None)])

    def by_release(self, sure: Match | None = None) -> list[Workaround]:
        """The nearest newer one, and an older one if that is nearer still."""
        own = self.plan.toolchain.version
        newer = sorted(version for version in self.releases.toolchains if version > own)
        older = sorted((v for v in self.releases.toolchains if v < own), reverse=True)
        found = []
        if way := self._nearest(newer, sure):
            found, older = [way], older[: newer.index(way.iree)] if way.iree else older
        return [*filter(None, [self._nearest(older, sure)]), *found]

    def _with_flag(self, flag: str) -> Workaround | None:
        try:
            if not self._passes(self._on_part(self.plan.toolchain, (flag,))):
                return None
            whole = self._on_whole(self.plan.toolchain, (flag,))
        except Fault as fault:
            self.notes.append(f"{flag} could not be tried: {fault}")
            return None
        return Workaround((flag,), None, whole.ran_on) if self._holds(flag, whole) else None

    def _nearest(self, versions: Sequence[Version], sure: Match | None) -> Workaround | None:
        """`versions` lead away from the one with the bug."""

        def passes(position: int) -> bool:
            return self._passes(self.releases.result(self._on_part, versions[position]))

        if sure and sure.span:  # Its record spares fetching the releases between.
            entries = sure.bug.entries_for(str(self.plan.requested))
            good = {entry.version for entry in entries if entry.outcome is Outcome.PASS}
            versions = [v for v in versions if v in good or v > entries[-1].version]
        if (position := first_passing(len(versions), passes)) is None:
            return None
        whole = self.releases.result(self._on_whole, version := versions[position])
        if not (whole and self._holds(f"IREE {version}", whole)):
            return None
        return Workaround((), version, whole.ran_on)

    def _holds(self, change: str, whole: Result) -> bool:
        if not (passes := self._passes(whole)):
            self.notes.append(
                f"With {change} the ops to blame pass, but the whole gives {summary(whole)[:200]}"
            )
        return passes

    def _passes(self, result: Result | None) -> bool:
        """A module that was not executed shows nothing of a bug at run time."""
        if not result or result.outcome is not Outcome.PASS:
            return False
        return not (self.failed.outcome.needs_device and result.not_run)

    def _on_part(self, toolchain: Toolchain, flags: tuple[str, ...] = ()) -> Result:
        if self.blame and not self.blame.is_whole:
            return self.blame.result_on(toolchain, flags)
        return self._on_whole(toolchain, flags)

    def _on_whole(self, toolchain: Toolchain, flags: tuple[str, ...] = ()) -> Result:
        """For the user's chip, which need not be that release's default."""
        plan = self.plan
        other = replace(plan, requested=plan.target).on(toolchain, flags)
        key = ("whole", plan.repro.path, plan.target, toolchain, other.flags)
        return plan.session.once(key, partial(evaluate_uncached, other))


def first_passing(count: int, passes: Callable[[int], bool]) -> int | None:
    """Steps that double, and then a bisection, so that few releases have to be fetched."""
    failing = -1
    for passing in sorted({min(2**n, count) - 1 for n in range(count.bit_length() + 1)} - {-1}):
        if passes(passing):
            while passing - failing > 1:
                middle = (failing + passing) // 2
                failing, passing = (failing, middle) if passes(middle) else (middle, passing)
            return passing
        failing = passing
    return None
