"""The JSON that `run` and `history` write, and `report` reads."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

import msgspec

from iree_regress.records.result_json import result_from_json, result_to_json
from iree_regress.running.jobs import Trouble
from iree_regress.running.rows import Row
from iree_regress.running.runner import Run
from iree_regress.running.shards import Shard
from iree_regress.system import formats
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically

FORMAT = 1


@dataclass(frozen=True)
class Departure:
    """Values in golden/ that live torch no longer gives."""

    repro: str
    message: str


@dataclass(frozen=True)
class Results:
    """The fields are the keys of the file."""

    results: tuple[Row, ...] = ()
    faults: tuple[Trouble, ...] = ()
    interrupted: bool = False
    departures: tuple[Departure, ...] = ()
    shards: tuple[Shard, ...] = ()
    suite: str = ""
    date: str = ""

    @classmethod
    def of(cls, run: Run) -> Self:
        rows = tuple(Row.of(job, assessment) for job, assessment in run.assessed)
        today = datetime.now(UTC).date().isoformat()
        return cls(rows, tuple(run.troubles), run.interrupted, date=today)

    @property
    def findings(self) -> list[Row]:
        return [row for row in self.results if row.status.fails_the_run]

    def to_json(self) -> dict[str, Any]:
        document = asdict(self)
        rows = [
            result_to_json(row.result) | {k: v for k, v in data.items() if k != "result"}
            for row, data in zip(self.results, document["results"], strict=True)
        ]
        return {"format": FORMAT} | document | {"results": rows}


def run_to_json(run: Run) -> dict[str, Any]:
    return Results.of(run).to_json()


def write_json(path: Path, document: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(document, indent=1) + "\n")


def result_files(paths: Iterable[Path]) -> Iterator[Path]:
    """A folder stands for the JSON files in it, at any depth, and may have none."""
    for path in paths:
        yield from sorted(path.rglob("*.json")) if path.is_dir() else [path]


def read_results(path: Path) -> Results:
    """Keys that a later release added are passed over, and those that an earlier lacks default."""
    place = ""
    try:
        data = formats.decode(path.read_bytes(), dict[str, Any], FORMAT, path)
        rows = []
        for n, row in enumerate(msgspec.convert(data.get("results"), list[dict[str, Any]])):
            place = f"results[{n}]: "
            rows.append(msgspec.convert(row | {"result": result_from_json(row)}, Row))
        place = ""
        return replace(msgspec.convert(data | {"results": ()}, Results), results=tuple(rows))
    except ValueError as error:
        raise Fault(f"{path} is not a result file of `run` or `history`: {place}{error}") from None
