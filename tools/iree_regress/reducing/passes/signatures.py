"""Dropping results and unused arguments."""

from collections.abc import Collection, Iterator
from functools import partial

from iree_regress.mlir.ir import Op, Value, swap
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.functions import entry_points, rebuilt, returned, values_used
from iree_regress.reducing.passes.attempts import Attempt, chunks


def drop_results(candidate: Candidate) -> Iterator[Attempt]:
    def without(function: Op, dropped: Collection[Value]) -> Candidate:
        kept = [value for value in dict.fromkeys(returned(function)) if value not in dropped]
        changed = rebuilt(function, results=kept)
        return candidate.edited(swap(candidate.module, {function.id: [changed]}))

    for function in entry_points(candidate.module):
        for dropped in [*chunks(returned(function)), frozenset()]:
            yield Attempt((function.id, dropped), partial(without, function, dropped))


def drop_arguments(candidate: Candidate) -> Iterator[Attempt]:
    def without(function: Op, dropped: Collection[Value]) -> Candidate:
        changed = rebuilt(
            function, arguments=[v for v in function.body.arguments if v not in dropped]
        )
        return candidate.edited(swap(candidate.module, {function.id: [changed]}))

    for function in entry_points(candidate.module):
        used = values_used(function)
        for dropped in chunks([v for v in function.body.arguments if v.id not in used]):
            yield Attempt(dropped, partial(without, function, dropped))
