"""What pytest says of the repros as a whole. It reads reports, so that it works under xdist."""

from collections import Counter

import pytest


def pytest_configure(config: pytest.Config) -> None:
    config.pluginmanager.register(Tally())


class Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        properties = dict(report.user_properties)
        if report.when == "call" and {"iree", "evaluated"} <= properties.keys():
            self.counts["jobs"] += 1
            self.counts["skipped"] += properties["evaluated"] == "False"
            self.counts["emulated"] += _is_emulated(report)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        if report.when == "call" and report.passed and _is_emulated(report):
            return "passed", ".", "PASSED (on the emulator)"
        return None

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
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


def _is_emulated(report: pytest.TestReport) -> bool:
    return ("ran_on", "emulator") in map(tuple, report.user_properties)
