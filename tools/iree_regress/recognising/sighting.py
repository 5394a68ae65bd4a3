"""A failure that is to be looked up in a corpus."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from iree_regress.evaluation.evaluate import evaluate_uncached
from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Failure
from iree_regress.mlir import syntax
from iree_regress.system.faults import Fault
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

Rerun = Callable[[Version], Result | None]
"""The same program on another release. None where that release cannot be had."""


@dataclass(frozen=True)
class Sighting:
    failure: Failure
    target: str = ""
    """As requested. Empty if it is not known."""
    version: Version | None = None
    program: str = ""
    """MLIR text with the ops to blame, and as few others as can be."""
    rerun: Rerun | None = None


class OtherReleases:
    """Those on which a program may be tried for comparison. One that cannot be is no fault."""

    def __init__(self, toolchains: Iterable[Toolchain]) -> None:
        self.toolchains = {toolchain.version: toolchain for toolchain in toolchains}
        self.not_tried: dict[Version, str] = {}
        self._cannot_fetch = ""

    def result(self, result_on: Callable[[Toolchain], Result], version: Version) -> Result | None:
        if not (toolchain := self.toolchains.get(version)):
            return None
        if self._cannot_fetch and not toolchain.is_at_hand:  # Each try would wait for pip again.
            self.not_tried[version] = self._cannot_fetch
            return None
        try:
            return result_on(toolchain)
        except Fault as fault:
            self.not_tried[version] = " ".join(str(fault).split())[:200]
            if not toolchain.is_at_hand:
                self._cannot_fetch = self.not_tried[version]
            return None


def sighting_of_whole(plan: Plan, result: Result, releases: OtherReleases) -> Sighting:
    """For a program that is small already, or that cannot be taken apart."""

    def result_on(toolchain: Toolchain) -> Result:
        return evaluate_uncached(plan.on(toolchain))

    return Sighting(
        result.failures[0],
        str(plan.requested),
        plan.toolchain.version,
        syntax.without_data(plan.repro.path),
        partial(releases.result, result_on),
    )
