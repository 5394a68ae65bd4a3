"""Cutting ops out of a function: what they gave becomes arguments, what they took, results."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from iree_regress.mlir.ir import Op, Value, swap
from iree_regress.mlir.tensor_types import TensorType
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.functions import could_cross, entry_points, rebuilt, returned
from iree_regress.reducing.passes.attempts import Attempt, chunks
from iree_regress.reducing.undefined import is_empty

_RADII = (0, 1, 2, 4, 8, 16)
_FEW = 6


@dataclass(frozen=True)
class Cuts:
    can_cross: Callable[[Value], bool] = could_cross

    def around(self, suspects: Sequence[int], candidate: Candidate) -> Iterator[Attempt]:
        """Keep a suspect op and its neighbours, in ever wider circles."""
        for function in entry_points(candidate.module):
            ops = function.body.ops[:-1]
            holders = {inner.id: op.id for op in ops for inner in op.walk()}
            steps = self._steps(function)
            for centre in dict.fromkeys(holders[id] for id in suspects if id in holders):
                for kept in _circles(ops, centre):
                    if len(kept) < len(ops) // 2:
                        cut = frozenset(steps) - kept
                        yield Attempt(kept, partial(self._carve, candidate, function, kept, cut))

    def upstream_of(self, candidate: Candidate, centre: int, radius: int) -> Candidate:
        """Only this op of an entry point, and what it depends on within one of the _RADII."""
        functions = entry_points(candidate.module)
        function = next(f for f in functions if any(op.id == centre for op in f.body.ops))
        kept = list(_circles(function.body.ops[:-1], centre))[2 * _RADII.index(radius)]
        return self._carve(candidate, function, kept, frozenset(self._steps(function)) - kept)

    def halves(self, candidate: Candidate) -> Iterator[Attempt]:
        """Keep the first, the last or the middle half; failing that, three quarters."""
        for function in entry_points(candidate.module):
            steps = self._steps(function)
            if (count := len(steps)) <= _FEW:
                continue
            for start, end in ((0, 2), (2, 4), (1, 3), (0, 3), (1, 4)):
                kept = steps[start * count // 4 : end * count // 4]
                yield self._without(candidate, function, steps, frozenset(steps) - set(kept))

    def steps(self, candidate: Candidate) -> Iterator[Attempt]:
        for function in entry_points(candidate.module):
            steps = self._steps(function)
            for cut in chunks(steps):
                yield self._without(candidate, function, steps, cut)

    def sources(self, candidate: Candidate) -> Iterator[Attempt]:
        """Make arguments of the constants, globals and fills that other cuts carry along."""
        for function in entry_points(candidate.module):
            steps = self._steps(function)
            sources = [
                op.id
                for op in function.body.ops[:-1]
                if op.id not in steps and not is_empty(op)
                if any(TensorType.of(v.type) and self.can_cross(v) for v in op.results)
            ]
            for cut in chunks(sources):
                yield self._without(candidate, function, steps, cut)

    def _without(
        self, candidate: Candidate, function: Op, steps: Sequence[int], cut: frozenset[int]
    ) -> Attempt:
        return Attempt(cut, lambda: self._carve(candidate, function, set(steps) - cut, cut))

    def _steps(self, function: Op) -> list[int]:
        """The ops that do the work. The rest come along wherever a step needs them."""
        ops = function.body.ops[:-1]
        feeding = {value for op in ops for value in op.captured} - set(returned(function))

        def comes_along(op: Op) -> bool:
            helps = op.name in ("linalg.fill", "tensor.dim") or is_empty(op) or not op.captured
            helps |= not any(map(could_cross, op.results))
            return helps and not feeding.isdisjoint(op.results)

        return [op.id for op in ops if not comes_along(op)]

    def _carve(
        self, candidate: Candidate, function: Op, wanted: Collection[int], cut: Collection[int]
    ) -> Candidate:
        ops = function.body.ops[:-1]
        needed: set[Value] = set()
        incoming: list[Value] = []
        kept, outside = [], set(returned(function))
        for op in reversed(ops):
            taken = [value for value in op.results if value in needed]
            replaceable = op.id in cut and all(map(self.can_cross, taken))
            if op.id in wanted or (taken and not replaceable):
                kept.append(op)
                needed.update(op.captured)
            else:
                incoming += reversed(taken)
                outside.update(op.captured)
        kept.reverse()
        at_hand = {*function.body.arguments, *(value for op in kept for value in op.results)}
        results = [value for value in returned(function) if value in at_hand]
        workers = set(self._steps(function)).intersection(wanted)
        results += [
            value
            for op in kept
            for value in op.results
            if op.id in workers and value in outside and self.can_cross(value)
            if value not in returned(function)
        ]
        arguments = [*function.body.arguments, *reversed(incoming)]
        carved = rebuilt(function, arguments=arguments, ops=kept, results=results)
        return candidate.edited(swap(candidate.module, {function.id: [carved]}))


def _circles(ops: Sequence[Op], centre: int) -> Iterator[frozenset[int]]:
    """At each radius: what the centre depends on, and then that with what depends on it."""
    producers = {value: op.id for op in ops for value in op.results}
    before = {op.id: {producers[v] for v in op.captured if v in producers} for op in ops}
    upstream, downstream = {centre}, {centre}
    for radius in range(_RADII[-1] + 1):
        if radius in _RADII:
            yield frozenset(upstream)
            yield frozenset(upstream | downstream)
        upstream = upstream.union(*(before[id] for id in upstream))
        downstream = downstream | {id for id, inputs in before.items() if inputs & downstream}
