"""What the items of one pytest process share."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path

import pytest

from iree_regress.evaluation.session import Session
from iree_regress.execution.device_choice import DeviceChoice
from iree_regress.plugin.detection import corpus_in_reach
from iree_regress.running.jobs import Matrix, resolve_lanes
from iree_regress.running.suites import Suite, load_suite
from iree_regress.running.targets import why_lacking
from iree_regress.system.faults import Fault
from iree_regress.system.settings import cache_folder
from iree_regress.toolchain.targets import Target


class State:
    """A corpus that lies deep in a project is collected though the options were not added."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.outdated_values: dict[str, str] | Fault | None = None
        self._markers: set[str] = set()

    def register_marker(self, tag: str) -> None:
        if tag not in self._markers:
            self._markers.add(tag)
            self.config.addinivalue_line("markers", f"{tag}: repros with this tag")

    @cached_property
    def suite(self) -> Suite:
        if not (name := self.config.getoption("iree_suite", None)):
            return Suite()
        return load_suite(name, corpus_in_reach(self.config, self.config.args))

    @cached_property
    def matrices(self) -> list[Matrix]:
        targets, iree, flags = (
            self.config.getoption(name, [])
            for name in ("iree_target", "iree_toolchain", "iree_flag")
        )
        lanes = [lane.overridden((), targets, iree, flags) for lane in self.suite.lanes]
        return resolve_lanes(self.suite, lanes, find_all=False)

    @cached_property
    def devices(self) -> DeviceChoice:
        uris, required = (self.config.getoption(f"iree_{n}", []) for n in ("device", "require_run"))
        targets = (target for matrix in self.matrices for target in matrix.targets)
        return DeviceChoice.parse(uris, required, targets).requiring(self.suite.require_run)

    @cached_property
    def session(self) -> Session:
        use_cache = not self.config.getoption("iree_no_cache", False)
        session = Session(
            use_cache=use_cache, keep_failures=True, gate=self._gate(), devices=self.devices
        )
        self.config.add_cleanup(session.close)
        return session

    def check_targets(self) -> None:
        """The skips of a --target that no toolchain has must not hide among the passes."""
        toolchains = [toolchain for matrix in self.matrices for toolchain in matrix.toolchains]
        for target in map(Target.parse, self.config.getoption("iree_target")):
            if all(why_lacking(target, toolchain) for toolchain in toolchains):
                why = why_lacking(target, toolchains[0])
                raise Fault(f"nothing was evaluated for --target {target}: {why}")

    def _gate(self) -> Path | None:
        """xdist's workers that share a cache share a machine, where a hang is confirmed alone."""
        if hasattr(self.config, "workerinput"):
            with suppress(OSError):
                (gate := cache_folder() / "gate").mkdir(parents=True, exist_ok=True)
                return gate
        return None


_STATE = pytest.StashKey[State]()


def state_of(config: pytest.Config) -> State:
    return config.stash.setdefault(_STATE, State(config))
