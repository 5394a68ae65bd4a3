"""hunt.json: the findings in a folder, and how far each hunt into it has come."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from iree_regress.failures.failure import Outcome
from iree_regress.hunting.causes import Cause
from iree_regress.system import formats
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.locks import locked

FORMAT = 1
FILE_NAME = "hunt.json"
# A silent wrong value first.
_RANK = (Outcome.WRONG, Outcome.CRASH, Outcome.HANG, Outcome.RUN_ERROR, Outcome.ERROR)


class Finding(msgspec.Struct):
    file: str
    """From the folder."""
    target: str
    causes: list[Cause]
    """That of the ops to blame, and then those of whole cases that came down to them."""
    diagnosis: str
    case: str
    """The first that showed it."""
    known: list[str]
    emulator_only: bool
    found_by: str
    """The name of that hunt."""

    @property
    def outcome(self) -> Outcome:
        return self.causes[0].outcome

    @property
    def rank(self) -> int:
        return _RANK.index(self.outcome)


class Progress(msgspec.Struct):
    tried: dict[str, int] = {}
    """By source. They are the first of the hunt's cases, so the next is known too."""
    discarded: dict[str, int] = {}
    counts: dict[str, int] = {}
    """By a finding's file: how many cases showed it."""


class Journal(msgspec.Struct):
    format: int
    hunts: dict[str, Progress]
    """By name: the options that decide which cases it tries, and on what."""
    findings: list[Finding]

    def save(self, folder: Path) -> None:
        text = msgspec.json.format(msgspec.json.encode(self, order="deterministic"), indent=1)
        write_atomically(folder / FILE_NAME, text + b"\n")

    def finding_like(self, cause: Cause, *, emulator_only: bool) -> Finding | None:
        alike = (each for each in self.findings if each.emulator_only == emulator_only)
        return next((each for each in alike if any(map(cause.is_like, each.causes))), None)


@contextmanager
def journal_of(folder: Path) -> Iterator[Journal]:
    """Under a lock, so that shards may share a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        path, journal = folder / FILE_NAME, Journal(FORMAT, {}, [])
        try:
            if path.exists():
                journal = formats.decode(path.read_bytes(), Journal, FORMAT, path)
        except (ValueError, msgspec.MsgspecError) as error:
            raise Fault(
                f"{path} is damaged, or not the journal of a hunt ({error}): "
                "name another folder with --into"
            ) from None
        yield journal
