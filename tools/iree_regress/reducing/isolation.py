"""The ops that give wrong values when their inputs are right.

One program holds many ops side by side, each with torch's values as arguments of its own. So no
error passes from one op to the next, and one compile tests them all.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from iree_regress.failures.failure import Stage
from iree_regress.mlir.ir import Op, Value, is_scaffolding, new_id, qualified_name, substitute, swap
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.functions import rebuilt
from iree_regress.reducing.oracles import NoAnswer
from iree_regress.reducing.predicate import Predicate
from iree_regress.reference.values import CallValues, Values

# Most bugs show in a model's first layer, and a function with thousands of results is slow.
_FIRST_BATCH, _LARGEST_BATCH = 128, 512


def wrong_alone(
    predicate: Predicate, whole: Candidate, is_input: Callable[[Value], bool]
) -> Iterator[Op]:
    """In the program's order, by the default tolerance, which leaves no room for cancellation."""
    trace = predicate.trace
    assert trace
    entry = trace.entry_of(whole)
    waiting = [
        op
        for op in entry.body.ops
        if not is_scaffolding(qualified_name(op)) and any(map(trace.has, op.results))
    ]
    size = _FIRST_BATCH
    while waiting:
        batch, waiting = waiting[:size], waiting[size:]
        yield from _wrong_among(predicate, whole, batch, is_input)
        size = min(2 * size, _LARGEST_BATCH)


def _wrong_among(
    predicate: Predicate, whole: Candidate, batch: Sequence[Op], is_input: Callable[[Value], bool]
) -> list[Op]:
    """None if they do not compile and run in this form, which is not the bug that is sought."""
    trace = predicate.trace
    assert trace
    entry = trace.entry_of(whole)
    ops, inputs = _with_their_helpers(entry, batch, is_input)
    twins = {value.id: Value(new_id(), value.type) for value in inputs}
    shown = {value: op for op in batch for value in op.results if trace.has(value)}
    apart = substitute(rebuilt(entry, arguments=(), ops=ops, results=()), twins)
    apart = rebuilt(apart, arguments=list(twins.values()), results=list(shown))
    candidate = whole.edited(swap(whole.module, {entry.id: [apart]}))
    printed = predicate.evaluator.as_it_is(candidate)
    printed = replace(printed, header=printed.header.without("EXPECT"))
    try:
        arguments = tuple(trace.known[value.id] for value in inputs)
        printed = predicate.keeping_f64(candidate, printed)
    except (KeyError, NoAnswer):
        return []
    expected = tuple(trace.known[value.id] for value in shown)
    no_noise = {f"result {n}": 0.0 for n in range(len(expected))}
    values = Values((CallValues(arguments, expected, {}, None, False, noise=no_noise),))
    result = predicate.evaluator.result(printed, predicate.bug.plan.toolchain, values)
    wrong = {each.number for each in result.failures if each.stage is Stage.RESULT}
    return list(dict.fromkeys(op for n, op in enumerate(shown.values()) if n in wrong))


def _with_their_helpers(
    entry: Op, batch: Sequence[Op], is_input: Callable[[Value], bool]
) -> tuple[list[Op], list[Value]]:
    """With the constants and lists that they need, and the values that they take from outside."""
    wanted, arguments = set(batch), set(entry.body.arguments)
    ops, inputs, needed = [], dict[Value, None](), set[Value]()
    for op in reversed(entry.body.ops[:-1]):
        if op in wanted or not needed.isdisjoint(op.results):
            ops.append(op)
            inputs |= dict.fromkeys(v for v in op.captured if v in arguments or is_input(v))
            needed.update(value for value in op.captured if value not in inputs)
    return ops[::-1], list(inputs)
