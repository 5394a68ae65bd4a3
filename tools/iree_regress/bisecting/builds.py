"""Probing a commit by building it with the user's command."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from iree_regress.bisecting.clone import CLEAN_ENVIRONMENT, Repository, update_submodules
from iree_regress.bisecting.findings import Point
from iree_regress.bisecting.prober import Prober
from iree_regress.bisecting.suspects.stage import Suspects
from iree_regress.bisecting.verdict import Verdict
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.progress import notice
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version

USUAL_FOLDERS = ("build", "../iree-build", ".")


@dataclass(frozen=True)
class Build:
    """How to get from a commit to a toolchain."""

    repository: Repository
    command: str
    folder: str | None = None
    """Where the command leaves the programs, from the top of the source tree."""


@dataclass(frozen=True)
class _Unbuilt:
    reason: str
    details: str


class Flaky(Exception):
    """Runs of one build disagree."""


class Builder:
    """A build takes long, so each one is probed on every target, with its fresh runs."""

    def __init__(
        self,
        prober: Prober,
        build: Build,
        clone: Repository,
        targets: Sequence[Target],
        suspects: Suspects,
    ) -> None:
        self.suspects = suspects
        self.prober, self.build, self.clone, self.targets = prober, build, clone, list(targets)
        self.log = clone.folder.with_name("build.log")
        self._unbuilt: dict[str, _Unbuilt] = {}
        self._built = ""

    def probe(self, sha: str, target: Target, near: Version | None, *, end: bool = False) -> Point:
        """The repro's conditions take a build with no version for `near`.

        An `end` has to build, since nothing else shows that the command works.
        """
        recalled = self.prober.recall(self._key(sha, target, near))
        if recalled and (recalled.result or not end):
            return recalled
        toolchain = self._toolchain(sha, near)
        if isinstance(toolchain, _Unbuilt):
            if end:
                raise Fault(
                    f"{sha} is an end of the search, and {toolchain.reason} in "
                    f"{self.clone.folder}:\n{toolchain.details}"
                )
            point = Point(sha, Verdict.UNTESTABLE, toolchain.reason, commit=sha)
            self.prober.journal.remember(self._key(sha, target, near), point)
            return point
        points = {each: self._steady_point(sha, toolchain, each, near) for each in self.targets}
        if not (found := points[target]):
            raise Flaky
        if end and not near:  # No wheel stands for this end.
            with suppress(Fault):
                for each in self.targets:
                    self.suspects.trace(sha, toolchain, each)
        return found

    def _steady_point(
        self, sha: str, toolchain: Toolchain, target: Target, near: Version | None
    ) -> Point | None:
        point = replace(self.prober.measure(toolchain, target), name=sha, commit=sha)
        # An assertion may yet count as the bug, beside a wheel that shows it.
        asserts = point.result and point.result.fingerprint.assertion
        if (point.verdict is not Verdict.UNTESTABLE or asserts) and not self.prober.is_steady(
            point, target
        ):
            return None
        point = replace(point, toolchain=None)
        for each in {target, chip_used(point)}:
            self.prober.journal.remember(self._key(sha, each, near), point)
        return point

    def _key(self, sha: str, target: Target, near: Version | None) -> object:
        return self.build.command, self.build.folder, sha, target, near

    def _toolchain(self, sha: str, near: Version | None) -> Toolchain | _Unbuilt:
        """After a failed build, what an earlier one left in the folder is not looked at."""
        if sha not in (self._built, *self._unbuilt):
            self._run_build(sha)
        if sha in self._unbuilt:
            return self._unbuilt[sha]
        try:
            toolchain = self._programs_built()
        except Fault as fault:
            return _Unbuilt("its build leaves no compiler that starts", str(fault))
        if near and toolchain.version.name.startswith("build:"):
            toolchain.version = near.as_build(sha)
        return toolchain

    def _run_build(self, sha: str) -> None:
        notice(f"Building {sha[:12]} (output: {self.log})")
        self._built = ""
        self.clone.check_out(sha)
        if why := update_submodules(self.clone, self.build.repository):
            self._unbuilt[sha] = _Unbuilt("a submodule of it cannot be fetched", why)
            return
        shell = ["bash", "-o", "pipefail", "-c", f"exec 2>&1\n{self.build.command}"]
        finished = process.run(
            [*CLEAN_ENVIRONMENT, *shell],
            cwd=self.clone.folder,
            log=self.log,
            with_secrets=True,
            capped=False,
        )
        if finished.ok:
            self._built = sha
        else:
            output = finished.last_lines(10)
            self._unbuilt[sha] = _Unbuilt(f"it does not build (status {finished.status})", output)

    def _programs_built(self) -> Toolchain:
        if self.build.folder:
            return Toolchain.folder(self.clone.folder / Path(self.build.folder).expanduser())
        for folder in USUAL_FOLDERS:
            try:
                Programs.under(self.clone.folder / folder)
            except Fault:
                continue
            return Toolchain.folder(self.clone.folder / folder)
        places = " or ".join(USUAL_FOLDERS)
        raise Fault(f"there is no iree-compile in {places}: name the build's folder with --iree")


def chip_used(point: Point) -> Target:
    assert point.result
    return Target(*point.result.target.partition(":")[::2])
