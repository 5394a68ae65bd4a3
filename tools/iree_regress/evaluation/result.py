"""What happened to one repro on one target and toolchain."""

from dataclasses import dataclass, field
from functools import cached_property

from iree_regress.execution.executor import EMULATOR
from iree_regress.failures.failure import Failure, Outcome
from iree_regress.failures.fingerprint import Fingerprint


@dataclass(frozen=True)
class Result:
    repro: str
    target: str
    """With the chip that was used."""
    requested: str
    """The target as it was asked for, which keys the record."""
    iree: str
    flags: tuple[str, ...]
    outcome: Outcome
    reproduced: bool = False
    ran_on: str = ""
    """`cpu`, `emulator` or a GPU's name; empty where nothing was executed and compared."""
    diagnosis: str = ""
    metrics: dict[str, float] = field(default_factory=dict)
    seconds: float = 0.0
    cached: bool = False
    failures: tuple[Failure, ...] = ()
    """Those that no EXPECT line asks for, the one behind the outcome first."""
    bugs: tuple[int, ...] = ()
    """Which BUG lines match, counted from 1."""
    xfail: bool = False
    fixes: tuple[str, ...] = ()
    """The FIX lines whose conditions hold."""
    skip: str = ""
    """Why it was not tried, or says nothing of the bug."""
    not_run: str = ""
    """Why the module was not executed."""
    needs_device: bool = False
    """The bug, or the failure that a control expects, shows only in a run that did not happen."""
    recordable: bool = True
    """False where another machine would give another result, or the build has no commit."""
    recorded_under: str = ""
    """The commit of a source build whose results are to be recorded."""
    commands: tuple[str, ...] = ()
    kept: str = ""
    """The folder that holds the files of a failure."""

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return Fingerprint.of(
            self.outcome, self.failures, reproduced=self.reproduced, bugs=self.bugs
        )

    @property
    def failing(self) -> tuple[str, ...]:
        return self.fingerprint.failing

    @property
    def ran(self) -> bool:
        return bool(self.ran_on)

    @property
    def emulated(self) -> bool:
        return self.ran_on == EMULATOR

    @property
    def headline(self) -> str:
        """The cause, in one line."""
        first = self.failures[0] if self.failures else None
        if first and (first.assertion or first.sanitizer):
            return first.gist
        return self.diagnosis.partition("\n")[0]
