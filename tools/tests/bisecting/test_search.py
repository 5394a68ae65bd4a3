import itertools
import math

from hypothesis import given
from hypothesis import strategies as st

from iree_regress.bisecting.search import Bracket, differing_ends, every_bracket, narrowing
from iree_regress.bisecting.verdict import Verdict

GOOD, BAD, UNTESTABLE = Verdict
lines = st.lists(st.sampled_from(list(Verdict)), max_size=60)


def quick(verdicts, latest=False):
    """Each bracket that the binary search holds on its way, and the positions that it probes."""
    probed = []

    def probe(position):
        probed.append(position)
        return verdicts[position]

    ends = differing_ends(len(verdicts), probe)
    steps = narrowing(ends, verdicts[ends.before], probe, latest=latest) if ends else None
    return [ends, *steps] if ends else [], probed


@given(lines)
def test_a_sweep_names_every_change_and_nothing_else(verdicts):
    letters = "".join(verdict[0] for verdict in verdicts)
    expected = [
        Bracket(a, b, tuple(range(a + 1, b)))
        for a, b in itertools.combinations(range(len(letters)), 2)
        if letters[a] + letters[b] in ("gb", "bg") and set(letters[a + 1 : b]) <= {"u"}
    ]
    assert every_bracket(verdicts) == expected


@given(lines)
def test_a_binary_search_never_names_a_wrong_boundary(verdicts):
    brackets, probed = quick(verdicts)
    testable = [verdict for verdict in verdicts if verdict is not UNTESTABLE]
    assert bool(brackets) == (bool(testable) and testable[0] is not testable[-1])
    assert len(probed) == len(set(probed))
    if brackets:
        assert brackets[-1] in every_bracket(verdicts)


@given(lines)
def test_walking_back_finds_the_last_change(verdicts):
    if brackets := quick(verdicts, latest=True)[0]:
        assert brackets[-1] == every_bracket(verdicts)[-1]


@given(lines, st.booleans())
def test_a_search_that_stops_early_still_holds_a_change(verdicts, latest):
    for bracket in quick(verdicts, latest)[0]:
        assert {verdicts[bracket.before], verdicts[bracket.after]} == {GOOD, BAD}
        assert all(verdicts[position] is UNTESTABLE for position in bracket.untestable)


@given(st.lists(st.sampled_from([GOOD, BAD]), min_size=1, max_size=300))
def test_probes_are_logarithmic_where_all_are_testable(verdicts):
    brackets, probed = quick(verdicts)
    assert len(probed) <= math.log2(len(verdicts)) + 3
    if brackets:
        assert len(probed) <= 2 + brackets[0].steps_left


def test_the_bound_holds_for_a_change_at_any_place():
    for count in (2, 3, 28, 129, 500):
        worst = max(len(quick([GOOD] * n + [BAD] * (count - n))[1]) for n in range(1, count))
        assert worst <= math.log2(count) + 3


def test_a_long_untestable_run_does_not_hold_up_the_narrowing():
    brackets, _ = quick([GOOD] * 30 + [UNTESTABLE] * 60 + [BAD] * 30)
    assert (brackets[14].before, brackets[14].after) == (29, 90)
