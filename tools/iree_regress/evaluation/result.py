"""What happened to one repro on one target and toolchain."""

from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum
from typing import Any, Self


class Outcome(StrEnum):
    """Of several, the first in this order is the outcome."""

    UNSUPPORTED = "unsupported"
    CRASH = "crash"
    HANG = "hang"
    ERROR = "error"
    RUN_ERROR = "run-error"
    WRONG = "wrong"
    CHECK = "check"
    PASS = "pass"

    @property
    def is_failure(self) -> bool:
        return self not in (Outcome.UNSUPPORTED, Outcome.PASS)

    @property
    def needs_device(self) -> bool:
        return self in (Outcome.RUN_ERROR, Outcome.WRONG)


@dataclass(frozen=True)
class Failure:
    """One thing that went wrong; an evaluation may find several."""

    outcome: Outcome
    subject: str
    """What failed: `compile`, `INPUT`, `run`, `result 0`, `RUN 1`, a limit's metric."""
    diagnosis: str
    """The cause on its first line, then the details."""
    command: str = ""
    refused: bool = False
    """The release does not know the flag, syntax or op, so this says nothing of the bug."""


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
    ran: bool = False
    diagnosis: str = ""
    metrics: dict[str, float] = field(default_factory=dict)
    seconds: float = 0.0
    cached: bool = False
    failing: tuple[str, ...] = ()
    """The subject of each failure."""
    signature: str = ""
    """The first error, paths and numbers aside."""
    bugs: tuple[int, ...] = ()
    """Which BUG lines match, counted from 1."""
    xfail: bool = False
    skip: str = ""
    """Why it was not tried, or says nothing of the bug."""
    not_run: str = ""
    """Why a module that has a reference was not executed."""
    needs_device: bool = False
    """The bug, or the failure that a control expects, shows only in a run that did not happen."""
    recordable: bool = True
    """False where another machine would give another result, or the build has no version."""
    commands: tuple[str, ...] = ()
    kept: str = ""
    """The folder that holds the files of a failure."""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """Keys that a later release added are passed over."""
        known = {f.name for f in fields(cls)}
        values: dict[str, Any] = {"requested": data["target"]}
        values |= {k: tuple(v) if isinstance(v, list) else v for k, v in data.items() if k in known}
        values["outcome"] = Outcome(data["outcome"])
        return cls(**values)
