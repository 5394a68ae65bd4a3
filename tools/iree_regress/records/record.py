"""golden/NAME.json: a repro's result on every release and target."""

import itertools
import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from iree_regress.evaluation.result import Outcome, Result
from iree_regress.repro.repro import Repro
from iree_regress.system.faults import Fault
from iree_regress.toolchain.versions import Version

FORMAT = 1


@dataclass(frozen=True)
class Entry:
    version: Version
    target: str
    """As requested."""
    flags: tuple[str, ...]
    outcome: Outcome
    chip: str = ""
    reproduced: bool = False
    ran: bool = False
    failing: tuple[str, ...] = ()
    bugs: tuple[int, ...] = ()
    signature: str = ""
    diagnosis: str = ""
    outdated: bool = False
    """Made from an earlier text of the repro."""

    @classmethod
    def of(cls, result: Result) -> Self:
        return cls(
            Version.of(result.iree),
            result.requested,
            result.flags,
            result.outcome,
            result.target.partition(":")[2],
            result.reproduced,
            result.ran,
            result.failing,
            result.bugs,
            result.signature if result.outcome.is_failure else "",
            _summary(result.diagnosis),
        )

    @property
    def lane(self) -> tuple[str, tuple[str, ...]]:
        return self.target, self.flags

    @property
    def executed(self) -> bool:
        return self.ran or self.outcome.needs_device


@dataclass(frozen=True)
class Record:
    digest: str = ""
    entries: tuple[Entry, ...] = ()
    """By lane, and oldest first within one."""
    seconds: float = 0.0
    """Roughly what one compile costs, to start long jobs first and to balance shards."""
    path: Path | None = field(default=None, compare=False)

    def lane(self, target: str, flags: tuple[str, ...] = ()) -> list[Entry]:
        return [entry for entry in self.entries if entry.lane == (target, flags)]

    def lanes(self) -> dict[tuple[str, tuple[str, ...]], list[Entry]]:
        return {
            lane: list(group) for lane, group in itertools.groupby(self.entries, lambda e: e.lane)
        }

    def to_text(self) -> str:
        """A line for each run of releases with the same result, so that a diff reads well."""
        lines = []
        for shared, group in itertools.groupby(self.entries, _entry_to_json):
            versions = [entry.version.name for entry in group]
            lines.append(f"    {json.dumps(shared | {'iree': versions})}")
        head = {"format": FORMAT, "digest": self.digest, "seconds": self.seconds}
        fields = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in head.items())
        return "{\n" + fields + '  "entries": [\n' + ",\n".join(lines) + "\n  ]\n}\n"


def in_order(entries: list[Entry]) -> tuple[Entry, ...]:
    return tuple(sorted(entries, key=lambda entry: (entry.lane, entry.version)))


def load_record(repro: Repro) -> Record:
    """Empty for a loose file, and for a repro that was never recorded."""
    path = repro.golden(".json")
    if not path or not path.exists():
        return Record(path=path)
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise Fault(f"{path} is from a newer iree-regress: upgrade to read it")
        entries = [entry for group in data["entries"] for entry in _entries_from_json(group)]
        return Record(data["digest"], in_order(entries), float(data["seconds"]), path)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = f"no key {error}" if isinstance(error, KeyError) else error
        raise Fault(
            f"{path} is not a record ({cause}): restore it, or delete it and record"
        ) from None


_OPTIONAL = ("chip", "reproduced", "ran", "failing", "bugs", "signature", "diagnosis", "outdated")


def _entry_to_json(entry: Entry) -> dict[str, Any]:
    data: dict[str, Any] = {"target": entry.target, "flags": entry.flags, "outcome": entry.outcome}
    return data | {key: value for key in _OPTIONAL if (value := getattr(entry, key))}


def _entries_from_json(data: dict[str, Any]) -> list[Entry]:
    optional: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in data.items()
        if key in _OPTIONAL
    }
    shared = Entry(Version.of(""), data["target"], tuple(data["flags"]), Outcome(data["outcome"]))
    return [replace(shared, version=Version.parse(name), **optional) for name in data["iree"]]


def _summary(diagnosis: str) -> str:
    """The first lines, without the paths of the machine that recorded them."""
    lines = [line[:240] for line in diagnosis.splitlines()[:2]]
    return re.sub(r"""(?<![\w.:/])/(?:[^\s/'"`]+/)+""", "", "\n".join(lines))
