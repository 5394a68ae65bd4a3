"""The JSON that `run` and `history` write, and `report` reads."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import msgspec

from iree_regress.records.result_json import result_from_json, result_to_json
from iree_regress.records.rows import Row
from iree_regress.system import formats
from iree_regress.system.faults import Fault

FORMAT = 1
_MOST_SHARDS = 9999


@dataclass(frozen=True, order=True)
class Shard:
    index: int
    """From 1."""
    count: int
    plan: str = ""
    """A digest of all the jobs and their costs. Shards fit together only where it is the same."""

    def __post_init__(self) -> None:
        if not 1 <= self.index <= self.count <= _MOST_SHARDS:
            raise ValueError(f"there is no shard {self}: K/N needs K from 1 to N")

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := re.fullmatch(r"([0-9]{1,4})/([0-9]{1,4})", text)):
            raise ValueError(f"'{text}' is not K/N, such as 1/4")
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.index}/{self.count}"


@dataclass(frozen=True)
class JobFault:
    """A fault of the set-up that stopped one repro or one job, and not the run."""

    repro: str
    message: str
    target: str = ""
    iree: str = ""


@dataclass(frozen=True)
class OutdatedValues:
    """Values in golden/ that live torch no longer gives."""

    repro: str
    message: str


@dataclass(frozen=True)
class Results:
    """The fields are the keys of the file."""

    results: tuple[Row, ...] = ()
    faults: tuple[JobFault, ...] = ()
    interrupted: bool = False
    departures: tuple[OutdatedValues, ...] = ()
    shards: tuple[Shard, ...] = ()
    suite: str = ""
    date: str = ""
    baseline: tuple[Row, ...] | None = None
    """In a saved baseline: the one that this run had, which a re-run of it gets again."""

    @property
    def findings(self) -> list[Row]:
        return [row for row in self.results if row.status.fails_the_run]

    def to_json(self) -> dict[str, Any]:
        document = {
            "format": FORMAT,
            **msgspec.to_builtins(replace(self, results=(), baseline=None)),
        }
        del document["baseline"]
        lists = {"results": self.results, "baseline": self.baseline}
        return document | {
            key: list(map(_row_to_json, rows)) for key, rows in lists.items() if rows is not None
        }


def result_files(paths: Iterable[Path]) -> Iterator[Path]:
    """A folder stands for the JSON files in it, at any depth, and may have none."""
    for path in paths:
        yield from sorted(path.rglob("*.json")) if path.is_dir() else [path]


def read_results(path: Path) -> Results:
    """Keys that a later release added are passed over, and those that an earlier lacks default."""
    try:
        data = formats.decode(path.read_bytes(), dict[str, Any], FORMAT, path)
        lists = msgspec.convert(data, _RowLists)
        return replace(
            msgspec.convert(data | {"results": (), "baseline": None}, Results),
            results=_rows(lists.results, "results"),
            baseline=None if lists.baseline is None else _rows(lists.baseline, "baseline"),
        )
    except ValueError as error:
        raise Fault(f"{path} is not a result file of `run` or `history`: {error}") from None


class _RowLists(msgspec.Struct):
    results: list[dict[str, Any]]
    baseline: list[dict[str, Any]] | None = None


def _row_to_json(row: Row) -> dict[str, Any]:
    """A row's keys stand beside those of its result."""
    own = {key: value for key, value in vars(row).items() if key != "result"}
    return {**result_to_json(row.result), **msgspec.to_builtins(own)}


def _rows(documents: list[dict[str, Any]], key: str) -> tuple[Row, ...]:
    rows = []
    for number, data in enumerate(documents):
        try:
            row = msgspec.convert(data | {"result": result_from_json(data)}, Row)
        except ValueError as error:
            raise ValueError(f"{key}[{number}]: {error}") from None
        rows.append(row)
    return tuple(rows)
