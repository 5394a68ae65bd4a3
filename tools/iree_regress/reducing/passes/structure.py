"""Dropping functions and globals, and bringing nested code up to where it can be cut."""

from collections.abc import Collection, Iterator
from functools import partial

from iree_regress.mlir.ir import Block, Op, substitute, swap
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.functions import (
    could_cross,
    entry_points,
    is_function,
    rebuilt,
    returned,
)
from iree_regress.reducing.passes.attempts import Attempt, chunks

_CALLS = ("func.call", "util.call")
_CONTROL_FLOW = (
    "scf.",
    "stablehlo.while",
    "stablehlo.if",
    "stablehlo.case",
    "flow.dispatch.region",
)


def drop_symbols(candidate: Candidate) -> Iterator[Attempt]:
    module = candidate.module

    def without(dropped: Collection[int]) -> Candidate:
        return candidate.edited(swap(module, dict.fromkeys(dropped, ())))

    tables = [op for op in module.walk() if op.name == "builtin.module" and op.blocks]
    unnamed = [op.id for t in tables for op in t.body.ops if op.symbol not in module.references]
    for dropped in chunks(unnamed):
        yield Attempt(dropped, partial(without, dropped))


def drop_callers(candidate: Candidate) -> Iterator[Attempt]:
    """Make a called function the only entry."""
    module = candidate.module

    def alone(callee: Op) -> Candidate:
        edits: dict[int, list[Op]] = {caller.id: [] for caller in entry_points(module)}
        edits[callee.id] = [callee.with_entry("sym_visibility", None)]
        return candidate.edited(swap(module, edits))

    for op in module.body.ops:
        if is_function(op) and op.symbol in module.references:
            yield Attempt(op.id, partial(alone, op))


def inline_calls(candidate: Candidate) -> Iterator[Attempt]:
    """Of the functions that are called once."""
    calls = [op for op in candidate.module.walk() if op.name in _CALLS]
    callers = {
        op.id: [call.id for call in calls if op.symbol in call.references]
        for op in candidate.module.body.ops
        if is_function(op) and op.symbol not in op.references
    }

    def inlined(callees: Collection[int]) -> Candidate:
        module = candidate.module
        for id in sorted(callees):
            ops = {op.id: op for op in module.walk()}
            callee, call = ops[id], ops[callers[id][0]]
            if call.id in {op.id for op in callee.walk()}:
                continue
            outer = [*callee.body.arguments, *call.results]
            stand_ins = zip(outer, [*call.operands, *returned(callee)], strict=True)
            module = swap(module, {id: [], call.id: callee.body.ops[:-1]})
            module = substitute(module, {old.id: new for old, new in stand_ins})
        return candidate.edited(module)

    for callees in chunks([id for id, found in callers.items() if len(found) == 1]):
        yield Attempt(callees, partial(inlined, callees))


def unwrap_regions(candidate: Candidate) -> Iterator[Attempt]:
    """End the function with the body of one of its loops or branches, run once."""

    def unwrapped(function: Op, position: int, block: Block) -> Candidate:
        changed = rebuilt(
            function,
            arguments=[*function.body.arguments, *block.arguments],
            ops=[*function.body.ops[:position], *block.ops[:-1]],
            results=list(filter(could_cross, block.ops[-1].operands)),
        )
        return candidate.edited(swap(candidate.module, {function.id: [changed]}))

    for function in entry_points(candidate.module):
        for position, op in enumerate(function.body.ops):
            for number, block in enumerate(op.blocks if op.name.startswith(_CONTROL_FLOW) else ()):
                yield Attempt((op.id, number), partial(unwrapped, function, position, block))
