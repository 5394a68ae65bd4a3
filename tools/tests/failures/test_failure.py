"""A Failure's text, the reader of format 1 that undoes it, and when two are the same."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from iree_regress.failures.failure import Difference, Failure, Mismatch, Outcome, Stage
from iree_regress.failures.fingerprint import (
    Fingerprint,
    as_recorded,
    same_bug,
    same_under_reduction,
)
from iree_regress.records.format_1 import failures_in

words = st.from_regex(r"[A-Za-z][A-Za-z0-9]{0,8}", fullmatch=True)
passes = st.just("") | words
numbers = st.integers(0, 99)
elements = st.builds(
    lambda way, count, at: Mismatch(Difference(way[0]), way[1], "1.5", count, 99, tuple(at), "must be equal"),
    st.sampled_from([("elements", "2.0"), ("elements", "-7e+30"), ("nan", "nan"), ("infinity", "-inf")]),
    st.integers(1, 99),
    st.lists(numbers, max_size=3),
)  # fmt: skip
types = st.sampled_from([Mismatch(Difference.SHAPE, "[1, 2]", "[]"), Mismatch(Difference.DTYPE, "f16", "f32")])  # fmt: skip
said = st.lists(words.map("error: {}".format), min_size=1, max_size=3).map(tuple)
failures = st.one_of(
    st.builds(Failure, st.just(Outcome.ERROR), st.just(Stage.COMPILE), said, failing_pass=passes),
    st.builds(Failure, st.just(Outcome.CRASH), st.just(Stage.COMPILE), said, program=words, signal=st.just("SIGSEGV"), failing_pass=passes),
    st.builds(Failure, st.just(Outcome.HANG), st.just(Stage.COMPILE), program=words, timeout=st.just(2.5), failing_pass=passes),
    st.builds(Failure, st.just(Outcome.CHECK), st.just(Stage.RUN_LINE), said, numbers),
    st.builds(Failure, st.just(Outcome.CHECK), st.just(Stage.LIMIT), said, name=st.just("spills")),
    st.builds(Failure, st.just(Outcome.WRONG), st.sampled_from([Stage.RESULT, Stage.ARGUMENT]), number=numbers, name=passes, mismatch=elements | types),
    st.just(Failure(Outcome.WRONG, Stage.RESULT, mismatch=Mismatch(Difference.COUNT, "1", "2"))),
)  # fmt: skip


def fingerprint(failure):
    return Fingerprint.of(failure.outcome, [failure])


@given(failures)
def test_the_text_of_format_1_reads_back_as_the_failure(failure):
    assert failures_in(failure.outcome, [failure.subject], failure.diagnosis) == (failure,)


@given(st.sampled_from(list(Outcome)), st.lists(st.sampled_from(["compile", "RUN 1", "result 0", "spills"])), st.text())  # fmt: skip
def test_any_text_of_format_1_has_a_fingerprint(outcome, failing, text):
    found = Fingerprint.of(outcome, failures_in(outcome, failing, text))
    assert as_recorded(found, found)


@given(failures, failures)
def test_each_relation_is_at_most_as_strict_as_the_one_before(one, other):
    for a, b in ((one, one), (one, other)):
        recorded = as_recorded(fingerprint(a), fingerprint(b))
        assert (a == b) <= recorded <= same_bug(fingerprint(a), fingerprint(b))
        assert (a == b) <= same_under_reduction(a, b) <= (a.outcome is b.outcome)


@given(failures)
def test_where_it_ran_is_said_and_leaves_the_fingerprint_alone(failure):
    emulated = replace(failure, emulated=True, command="elsewhere")
    assert "emulator" in emulated.diagnosis
    assert fingerprint(emulated) == fingerprint(failure)
