"""What pytest says of the repros as a whole. It reads reports, so that it works under xdist."""

from collections import Counter
from collections.abc import Generator

import pytest

PROPERTIES = pytest.StashKey[dict[str, str]]()


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Tally())


class Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        vars(report)["iree_regress"] = item.stash.get(PROPERTIES, {})
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" and (properties := _properties(report)):
            self.counts["jobs"] += 1
            self.counts["skipped"] += properties["evaluated"] == "False"
            self.counts["emulated"] += _is_emulated(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        if report.when == "call" and report.passed and _is_emulated(report):
            return "passed", ".", "PASSED (on the emulator)"
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        for plugin in session.config.pluginmanager.get_plugins():
            if self.counts["emulated"] and hasattr(plugin, "add_global_property"):  # --junitxml
                plugin.add_global_property("results from the emulator", self.counts["emulated"])
        is_worker = hasattr(session.config, "workerinput")
        if self._evaluated_nothing and not session.exitstatus and not is_worker:
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if count := self.counts["emulated"]:
            terminalreporter.line(f"{count} of the results came from the emulator, not from a GPU")
        if self._evaluated_nothing:
            message = "ERROR: nothing was evaluated: every repro was skipped (-rs says why)"
            terminalreporter.line(message, red=True)

    @property
    def _evaluated_nothing(self) -> bool:
        return 0 < self.counts["skipped"] == self.counts["jobs"]


def _properties(report: pytest.TestReport) -> dict[str, str]:
    return getattr(report, "iree_regress", {})


def _is_emulated(report: pytest.TestReport) -> bool:
    return _properties(report).get("ran_on") == "emulator"
