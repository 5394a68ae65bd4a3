"""The JSON that `run` and `history` write, and `report` reads."""

import json
import math
from collections.abc import Iterable, Iterator
from dataclasses import MISSING, asdict, dataclass, fields, is_dataclass
from datetime import UTC, datetime
from enum import Enum
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, Self, get_args, get_origin

from iree_regress.running.jobs import Trouble
from iree_regress.running.rows import Row
from iree_regress.running.runner import Run
from iree_regress.running.shards import Shard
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
        rows = [row.pop("result") | row for row in document["results"]]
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
    try:
        data = json.loads(path.read_bytes())
        if not isinstance(data, dict) or not isinstance(data.get("results"), list):
            raise ValueError("it has no list 'results'")
        if _typed(data.get("format"), int, "format") > FORMAT:
            raise Fault(f"{path} is from a newer iree-regress: upgrade to read it")
        rows = [
            row | {"result": {"requested": row.get("target")} | row}
            if isinstance(row, dict)
            else row
            for row in data["results"]
        ]
        results: Results = _typed(data | {"results": rows}, Results, "")
    except ValueError as error:
        raise Fault(f"{path} is not a result file of `run` or `history`: {error}") from None
    return results


def _typed(value: Any, kind: Any, place: str) -> Any:
    """JSON as the annotated type, so that a damaged file is named here and not deep in a page."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:
        return None if value is None else _typed(value, arguments[0], place)
    if origin is tuple and isinstance(value, list):
        return tuple(_typed(item, arguments[0], f"{place}[{n}]") for n, item in enumerate(value))
    if origin is dict and isinstance(value, dict):
        return {key: _typed(item, arguments[1], f"{place}.{key}") for key, item in value.items()}
    if type(value) is kind and kind is not float:
        return value
    if kind is float and type(value) in (int, float) and math.isfinite(value):
        return value
    if is_dataclass(kind) and isinstance(value, dict):
        return _instance(value, kind, place)
    if isinstance(kind, type) and issubclass(kind, Enum) and value in list(kind):
        return kind(value)
    raise ValueError(f"{place} cannot be {json.dumps(value)[:60]}")


def _instance(data: dict[str, Any], kind: Any, place: str) -> Any:
    values = {}
    for name, (annotation, required) in _fields(kind).items():
        if name in data:
            inner = place if name == "result" else f"{place}.{name}".lstrip(".")
            values[name] = _typed(data[name], annotation, inner)
        elif required:
            raise ValueError(f"{place} has no key '{name}'")
    return kind(**values)


@cache
def _fields(kind: Any) -> dict[str, tuple[Any, bool]]:
    return {f.name: (f.type, f.default is f.default_factory is MISSING) for f in fields(kind)}
