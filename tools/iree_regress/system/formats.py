"""Reading and writing the JSON that this package stores. Each file has a format number."""

import json
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically

T = TypeVar("T")


class NewerFormat(Fault):
    """Such a file is never replaced."""


class _Numbered(msgspec.Struct):
    format: int


def decode(data: bytes, kind: type[T], newest: int, path: Path) -> T:
    """Keys that a later release added are passed over. Damage raises a ValueError that names the
    place in the file."""
    document = from_json(data, dict[str, Any])
    if msgspec.convert(document, _Numbered).format > newest:
        raise NewerFormat(f"{path} is from a newer iree-regress: upgrade to read it")
    return msgspec.convert(document, kind, str_keys=True)


# The text goes through `json`, since msgspec refuses a file name that is not UTF-8.
def to_json(value: object) -> bytes:
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()


def from_json(data: bytes, kind: type[T]) -> T:
    try:
        return msgspec.convert(json.loads(data), kind, str_keys=True)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def write_json(path: Path, document: dict[str, Any]) -> None:
    write_atomically(path, json.dumps(document, indent=1) + "\n")
