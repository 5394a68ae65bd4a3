"""The ops that a failure points at, around which the first cuts are made."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from iree_regress.failures.failure import Stage
from iree_regress.mlir import generic_form
from iree_regress.reducing.evaluator import FILE_NAME
from iree_regress.reducing.oracles import NoAnswer
from iree_regress.reducing.predicate import FailingCandidate, Predicate
from iree_regress.reference.values import Values
from iree_regress.system.faults import Fault

_MOST = 2


def find_suspects(predicate: Predicate, best: FailingCandidate) -> list[int]:
    """Their ids, at the cost of one compile. They only make the search quicker."""
    with suppress(NoAnswer, Fault):
        if best.failure.mismatch:
            return _first_wrong(predicate, best)[:_MOST]
        if best.failure.stage is Stage.COMPILE and best.failure.locations:
            return _located(predicate, best)[:_MOST]
    return []


def _located(predicate: Predicate, best: FailingCandidate) -> list[int]:
    """In the generic form, each line is known to belong to one op."""
    header = best.printed.header.setting("TIMEOUT", "1")  # As long as the one that is evaluated.
    first_line = header.text(Path.cwd()).count("\n") + 1
    lines = enumerate(generic_form.write(best.candidate.module), first_line)
    owners = {f"{FILE_NAME}:{number}": id for number, (_, id) in lines}
    generic = replace(best.printed, text=best.candidate.generic_text)
    failure = predicate.bug.shown_by(predicate.result(generic, None, predicate.early_stop))
    places = failure.locations if failure else ()
    return list(dict.fromkeys(owners[place] for place in places if place in owners))


def _first_wrong(predicate: Predicate, best: FailingCandidate) -> list[int]:
    """There may be none: ops whose values are all returned fuse in other ways."""
    assert predicate.trace
    showing, ops, values = predicate.trace.showing_all(best.candidate)
    if not ops or not (printed := predicate.evaluator.printed(showing)):
        return []
    printed = replace(printed, header=printed.header.without("EXPECT"))
    failures = predicate.result(
        predicate.keeping_f64(showing, printed), Values((values,)), ()
    ).failures
    wrong = (each.number for each in failures if each.stage is Stage.RESULT)
    return [ops[number] for number in sorted(n for n in wrong if n is not None)]
