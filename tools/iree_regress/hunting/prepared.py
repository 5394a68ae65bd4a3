"""Cases as the torch child hands them over: a program with its right values, or why not."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

import msgspec

from iree_regress.reference.torch_child import outputs_of
from iree_regress.reference.values import CallValues, Values
from iree_regress.system.faults import Fault

_SECONDS_PER_BATCH = 300


class Reason(StrEnum):
    """Why a case says nothing of IREE's correctness. docs/hunting.md explains each."""

    REFUSED = "torch refuses it"
    NO_TENSORS = "not plain tensors"
    RANDOM = "random values"
    UNINITIALISED = "uninitialised values"
    OVERFLOW = "overflow"
    TIES = "ties"
    DUPLICATE_INDICES = "duplicate indices"
    ILL_CONDITIONED = "ill-conditioned"
    WIDE_TYPE = "demoted type"
    NOT_EXPORTED = "not exported"
    EXPORT_DIFFERS = "export differs from eager"
    UNSUPPORTED = "unsupported"
    NOT_RUN = "not run"
    NOT_ALONE = "does not fail alone"


class Discard(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Request(msgspec.Struct, frozen=True):
    """One batch. A source with nothing that matches `keyword` answers with no case."""

    source: str
    seed: int
    keyword: str
    numbers: tuple[int, ...]


class Label(msgspec.Struct, frozen=True):
    source: str
    number: int
    name: str
    """That of the OpInfo, or of the step that a graph is built around."""
    title: str = ""
    values: str = "plain"
    """Or `edge` or `non-finite`, where such values were put among the inputs."""


class Exported(msgspec.Struct):
    label: Label
    program: str = ""
    """A function @main, without a module around it."""
    values: bytes = b""
    discarded: Reason | None = None


@dataclass(frozen=True, eq=False)
class Prepared:
    label: Label
    program: str
    values: CallValues


@dataclass(frozen=True)
class Batch:
    request: Request
    cases: list[Prepared]
    discarded: list[Reason]

    @classmethod
    def of(cls, request: Request, answers: Sequence[Exported], scratch: Path) -> Self:
        batch, file = cls(request, [], []), scratch / "values.npz"
        for each in answers:
            if each.discarded:
                batch.discarded.append(each.discarded)
            else:
                file.write_bytes(each.values)
                batch.cases.append(Prepared(each.label, each.program, Values.read(file).calls[0]))
        return batch


def prepare(requests: Sequence[Request]) -> list[Batch | Fault]:
    """In one import of torch. Each batch has a fork of its own, which takes torch's caches along
    when it ends."""
    with tempfile.TemporaryDirectory(prefix="iree-regress-") as folder:
        files = {Path(folder, f"{n}.json"): request for n, request in enumerate(requests)}
        for path, request in files.items():
            path.write_bytes(msgspec.json.encode(request))
        with outputs_of(
            "iree_regress.hunting.sources.serving:serve",
            dict.fromkeys(files, ()),
            seconds_each=_SECONDS_PER_BATCH,
            is_wrapper=True,
        ) as outputs:
            return [_read(request, outputs[path]) for path, request in files.items()]


def _read(request: Request, output: Path | Fault) -> Batch | Fault:
    if isinstance(output, Fault):
        return output
    answers = msgspec.msgpack.decode(output.read_bytes(), type=list[Exported])
    return Batch.of(request, answers, output.parent)
