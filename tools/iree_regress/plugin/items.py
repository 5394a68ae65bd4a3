"""Repros as pytest items: one for each target and toolchain."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NoReturn

import pytest

from iree_regress.plugin.state import state_of
from iree_regress.plugin.summary import PROPERTIES
from iree_regress.records.status import Assessment, Status
from iree_regress.repro.corpus import Location, locate
from iree_regress.repro.repro import Repro
from iree_regress.running import live_torch, wording
from iree_regress.running.jobs import Job, jobs_for
from iree_regress.running.next_steps import with_next_steps
from iree_regress.running.results import row_of
from iree_regress.running.runner import perform
from iree_regress.system.faults import Fault
from iree_regress.system.safe_text import printable

# pytest and its common plugins act on these markers: a tag named `skip` must not skip the repro.
_ACTIVE_MARKERS = re.compile(
    "skip|skipif|xfail|parametrize|usefixtures|filterwarnings|timeout|flaky|xdist_group"
)


class ReproFile(pytest.File):
    def __init__(self, *, location: Location, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.location = location

    def collect(self) -> Iterable[pytest.Item]:
        state = state_of(self.config)
        try:
            jobs = jobs_for(self.location, state.matrices)
        except Fault as fault:
            # An item and not a collection error, which would keep the other repros from running.
            yield FaultItem.from_parent(self, name="malformed", fault=fault)
            return
        for tag in jobs[0].repro.tags if jobs else ():
            if re.fullmatch(r"[^\W_][\w.+-]*", tag) and not _ACTIVE_MARKERS.fullmatch(tag):
                state.register_marker(tag)
                self.add_marker(tag)
        for job in jobs:
            yield JobItem.from_parent(self, name=job.variant.replace(" ", "-"), job=job)
        for repro in live_torch.repros_to_check(jobs, jobs) if state.suite.live_torch else ():
            yield LiveTorchItem.from_parent(self, name="live-torch", repro=repro)


class _Item(pytest.Item):
    """The work is done in `setup`, because pytest calls a failure of that step an error."""

    def setup(self) -> None:
        if not self.config.getoption("setuponly", False):  # Also set by --setup-plan.
            self.prepare()

    def prepare(self) -> None:
        raise NotImplementedError

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{locate(self.path).id} [{self.name}]"


class FaultItem(_Item):
    def __init__(self, *, fault: Fault, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fault = fault

    def prepare(self) -> None:
        _stop(self.fault)

    def runtest(self) -> None:
        _stop(self.fault)


class JobItem(_Item):
    assessment: Assessment

    def __init__(self, *, job: Job, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.job = job
        self.extra_keyword_matches.update([job.repro.id, *job.repro.tags])

    def prepare(self) -> None:
        try:
            self.assessment = perform(self.job, state_of(self.config).session)
        except Fault as fault:
            _stop(fault)
        row = row_of(self.job, self.assessment)
        self.stash[PROPERTIES] = dict(row.properties) | {"evaluated": str(row.evaluated)}
        # junit-10.xsd, which pytest's default family follows, has no properties in a test case.
        if (
            self.config.pluginmanager.has_plugin("junitxml")
            and self.config.getini("junit_family") != "xunit2"
        ):
            self.user_properties += row.properties

    def runtest(self) -> None:
        status, result = self.assessment.status, self.assessment.result
        if status is Status.KNOWN:
            where = " on the emulator" if result.emulated else ""
            reason = printable(f"known {result.outcome}{where}: {result.headline}")
            pytest.xfail(reason)
            pytest.fail(reason, pytrace=False)  # Under --runxfail, xfail() returns.
        if status is Status.SKIPPED:
            pytest.skip(printable(self.assessment.reason))
        if status.fails_the_run:
            [row] = with_next_steps([row_of(self.job, self.assessment)])
            pytest.fail(printable("\n".join(wording.details(row))), pytrace=False)


class LiveTorchItem(_Item):
    def __init__(self, *, repro: Repro, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.repro = repro

    def prepare(self) -> None:
        """The first such item checks for all, since torch is slow to import."""
        state = state_of(self.config)
        if state.outdated_values is None:
            repros = [item.repro for item in self.session.items if isinstance(item, LiveTorchItem)]
            try:
                found = live_torch.find_departures(repros)
                state.outdated_values = {each.repro: each.message for each in found}
            except Fault as fault:
                state.outdated_values = fault
        if isinstance(state.outdated_values, Fault):
            _stop(state.outdated_values)
        self.difference = state.outdated_values.get(self.repro.id)

    def runtest(self) -> None:
        if self.difference:
            pytest.fail(printable(f"{self.difference}\n{live_torch.ADVICE}"), pytrace=False)


def _stop(fault: Fault) -> NoReturn:
    raise pytest.fail.Exception(printable(f"fault of the set-up: {fault}"), pytrace=False) from None
