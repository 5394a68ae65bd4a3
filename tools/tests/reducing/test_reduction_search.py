"""The search, on made-up graphs with a made-up bug."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reducible import built, graphs, names

from iree_regress.mlir.generic_form import function_type
from iree_regress.reducing.functions import returned
from iree_regress.reducing.passes.attempts import Attempt, chunks
from iree_regress.reducing.passes.cuts import Cuts
from iree_regress.reducing.predicate import FailingCandidate
from iree_regress.reducing.search import GreedySearch, passes
from iree_regress.system.faults import Fault


def searching(start, predicate, workers=1, on_better=lambda _: None):
    return GreedySearch(
        FailingCandidate(start, None, None, None, None), predicate, workers, on_better, lambda: None
    )


def reduced(start, shows_bug, workers):
    """Every program that was the best for a while."""
    steps = [start]
    search = searching(
        start,
        lambda candidate: (
            FailingCandidate(candidate, None, None, None, None) if shows_bug(candidate) else "pass"
        ),
        workers,
        lambda reproducer: steps.append(reproducer.candidate),
    )
    search.run(passes(Cuts(), []))
    return steps


def assert_well_formed(candidate):
    for function in candidate.module.body.ops:
        defined = set(function.body.arguments)
        assert len(defined) == len(function.body.arguments)
        for op in function.body.ops:
            assert defined.issuperset(op.captured)
            assert defined.isdisjoint(op.results)
            defined.update(op.results)
        signature = function_type(function.body.arguments, returned(function))
        assert function.entries["function_type"] == signature


@settings(max_examples=25)
@given(graphs(most=12))
def test_every_edit_defines_each_value_once_and_before_its_use(start):
    suspect = start.module.body.ops[0].body.ops[0].id
    for each in passes(Cuts(), [suspect]):
        for candidate in built(each(start)):
            assert_well_formed(candidate)


@settings(max_examples=20)
@given(graphs(), st.data())
def test_only_the_ops_of_the_bug_are_left_whatever_the_workers(start, data):
    needed = data.draw(st.sets(st.sampled_from(names(start)), min_size=1, max_size=3))

    def shows_bug(candidate):
        return needed <= {op.name for op in candidate.module.walk()}

    steps = reduced(start, shows_bug, workers=1)
    assert set(names(steps[-1])) == needed
    assert all(map(shows_bug, steps))
    sizes = [step.size for step in steps]
    assert sizes == sorted(set(sizes), reverse=True)
    assert reduced(start, shows_bug, workers=3)[-1].generic_text == steps[-1].generic_text


@given(st.integers(0, 70))
def test_chunks_go_from_all_to_each_and_none_repeats(count):
    found = list(chunks(range(count)))
    assert len(found) == len(set(found)) == max(2 * count - 1, 0)
    assert {frozenset([item]) for item in range(count)} <= set(found)
    assert found[:1] == [frozenset(range(count))] * bool(count)


@settings(max_examples=1)
@given(graphs())
def test_one_fault_is_tolerated_and_a_broken_machine_is_not(start):
    nothing = built(passes(Cuts(), [])[1](start))[0]

    def predicate(_):
        raise Fault("out of memory")

    def tries(count):
        return lambda _: (Attempt(n, lambda: nothing) for n in range(count))

    search = searching(start, predicate)
    search.exhaust(tries(1))
    assert search.best.candidate is start
    with pytest.raises(Fault, match="out of memory"):
        search.exhaust(tries(20))
