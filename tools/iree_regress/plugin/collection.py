"""Repros as pytest items: one for each target and toolchain."""

import shutil
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from iree_regress.evaluation.session import Session
from iree_regress.faults import Fault
from iree_regress.records.status import Assessment, Status
from iree_regress.repro.corpus import locate
from iree_regress.running import explain
from iree_regress.running.jobs import Job, Matrix, jobs_for, resolve_lanes
from iree_regress.running.runner import perform
from iree_regress.running.suites import Suite, load_suite


class _State:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config

    @cached_property
    def matrices(self) -> list[Matrix]:
        option = self.config.option
        root = self.config.rootpath
        corpus = root if (root / "repros").is_dir() else None
        suite = load_suite(option.iree_suite, corpus) if option.iree_suite else Suite()
        chosen = (option.iree_targets, option.iree_toolchains, option.iree_flags)
        lanes = [lane.overridden((), *chosen) for lane in suite.lanes]
        return resolve_lanes(suite, lanes, find_all=False)

    @cached_property
    def session(self) -> Session:
        # xdist's workers on one machine share a gate, so that a hang is confirmed alone.
        run = getattr(self.config, "workerinput", {}).get("testrunuid")
        gate = Path(tempfile.gettempdir(), f"iree-regress-{run}") if run else None
        if gate:
            gate.mkdir(exist_ok=True)
        use_cache = not self.config.option.iree_no_cache
        session = Session(use_cache=use_cache, keep_failures=True, gate=gate)
        self.config.add_cleanup(session.close)
        return session


_STATE = pytest.StashKey[_State]()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("iree-regress")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    group.addoption("--iree", dest="iree_toolchains", help="A toolchain; may repeat.", **repeated)
    group.addoption("--target", dest="iree_targets", help="FAMILY[:CHIP]; may repeat.", **repeated)
    group.addoption("--flag", dest="iree_flags", help="An extra compiler flag.", **repeated)
    group.addoption("--suite", dest="iree_suite", help="A suite in suites/, or its file.")
    group.addoption(
        "--no-cache", dest="iree_no_cache", action="store_true", help="Take no cached result."
    )


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_STATE] = state = _State(config)
    option = config.option
    if option.iree_suite or option.iree_targets or option.iree_toolchains or option.iree_flags:
        try:
            _ = state.matrices
        except Fault as fault:
            raise pytest.UsageError(str(fault)) from None


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node: Any) -> None:
    if len(node.config.pluginmanager.getplugin("dsession")._active_nodes) <= 1:
        gate = Path(tempfile.gettempdir(), f"iree-regress-{node.workerinput['testrunuid']}")
        shutil.rmtree(gate, ignore_errors=True)


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """A reference is never a test, whatever its name."""
    if "repros" not in collection_path.parts:
        return None
    is_reference = collection_path.suffix == ".py" and collection_path.with_suffix(".mlir").exists()
    return True if is_reference or collection_path.name == "Inputs" else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "ReproFile | None":
    wanted = "repros" in file_path.parts or parent.session.isinitpath(file_path)
    if file_path.suffix == ".mlir" and wanted:
        return ReproFile.from_parent(parent, path=file_path)
    return None


class ReproFile(pytest.File):
    def collect(self) -> Iterable[pytest.Item]:
        try:
            jobs = jobs_for(locate(self.path), self.config.stash[_STATE].matrices)
        except Fault as fault:
            # An item and not a collection error, which would keep the other repros from running.
            return [ReproItem.from_parent(self, name="malformed", job=fault)]
        return [ReproItem.from_parent(self, name=j.variant.replace(" ", "-"), job=j) for j in jobs]


class ReproItem(pytest.Item):
    assessment: Assessment

    def __init__(self, *, job: Job | Fault, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.job = job
        if isinstance(job, Job):
            self.extra_keyword_matches.update([job.repro.id, *job.repro.tags])

    def setup(self) -> None:
        """The work is done here, because pytest calls a failure of this step an error."""
        try:
            if isinstance(self.job, Fault):
                raise self.job
            self.assessment = perform(self.job, self.config.stash[_STATE].session)
        except Fault as fault:
            raise pytest.fail.Exception(f"fault of the set-up: {fault}", pytrace=False) from None
        result = self.assessment.result
        self.user_properties += [
            ("status", self.assessment.status.value),
            ("outcome", result.outcome.value),
            ("target", result.target),
            ("iree", result.iree),
            ("ran", result.ran),
        ]

    def runtest(self) -> None:
        assert isinstance(self.job, Job)
        status, result = self.assessment.status, self.assessment.result
        if status is Status.KNOWN:
            pytest.xfail(f"known {result.outcome}: {result.diagnosis.splitlines()[0]}")
        if status is Status.SKIPPED:
            pytest.skip(self.assessment.reason)
        if status.fails_the_run:
            pytest.fail("\n".join(explain.details(self.job, self.assessment)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, str(self.job) if isinstance(self.job, Job) else self.path.name
