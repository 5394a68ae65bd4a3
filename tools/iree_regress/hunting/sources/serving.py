"""One batch, from its numbers to its programs and values."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import torch

from iree_regress.hunting.prepared import Discard, Exported, Label, Reason, Request
from iree_regress.hunting.sources.case import Case
from iree_regress.hunting.sources.expected import expected_of
from iree_regress.hunting.sources.exporting import exported_alone, exported_jointly
from iree_regress.hunting.sources.graphs import Graphs
from iree_regress.hunting.sources.op_samples import OpSamples, load_database
from iree_regress.mlir.syntax import computes_in_f64
from iree_regress.reference.values import CallValues, Values
from iree_regress.system.faults import Fault


def serve(request_file: Path, output: Path) -> None:
    request = msgspec.json.decode(request_file.read_bytes(), type=Request)
    output.write_bytes(msgspec.msgpack.encode(exported_cases(request)))


def exported_cases(request: Request) -> list[Exported]:
    source = (OpSamples if request.source == "ops" else Graphs)(request.seed, request.keyword)
    answers = {n: Exported(Label(request.source, n, "")) for n in request.numbers if source}
    defined: dict[Case, CallValues] = {}
    for number, answer in answers.items():
        with _discarding(answer, Reason.REFUSED):
            case = source.case(number)
            answer.label = case.label
            defined[case] = expected_of(case)
    joint = [case for case in defined if source.exports_jointly and not defined[case].updated]
    programs = exported_jointly(joint)
    programs |= {case: exported_alone(case) for case in defined if case not in joint}
    for case, values in defined.items():
        with _discarding(answer := answers[case.label.number], Reason.NOT_EXPORTED):
            answer.program = programs[case](values)
            answer.values = Values((values,)).to_bytes()
            if computes_in_f64(answer.program):
                raise Discard(Reason.WIDE_TYPE)
    return list(answers.values())


@contextmanager
def _discarding(answer: Exported, otherwise: Reason) -> Iterator[None]:
    try:
        yield
    except Discard as discard:
        answer.discarded = discard.reason
    except Exception:  # torch raises every kind.
        answer.discarded = otherwise


def _warm_up() -> None:
    """What torch loads at first use is loaded before the forks, and not in each."""
    warnings.simplefilter("ignore")
    logging.disable()
    torch.set_num_threads(1)
    with suppress(Fault):
        load_database()
    exported_jointly([Case(Label("", 0, ""), lambda x: (x.sum(0),), (torch.ones(2, 3),), True)])


_warm_up()
