"""The status rule, as a pure function."""

from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from iree_regress.evaluation.result import Result
from iree_regress.failures.failure import Difference, Failure, Mismatch, Outcome, Stage
from iree_regress.records.proof import proof_of
from iree_regress.records.record import Entry, Record, in_order, load_record
from iree_regress.records.recording import hidden_regressions, merged
from iree_regress.records.status import assess
from iree_regress.repro.repro import Repro


def run_line(number, **more):
    return Failure(Outcome.CHECK, Stage.RUN_LINE, ("no match",), number, **more)


def error(message):
    return {
        "outcome": Outcome.ERROR,
        "failures": (Failure(Outcome.ERROR, Stage.COMPILE, (message,)),),
    }


def wrong(
    difference="elements", actual="2.0", number=0, *, described=True, ran_on="MI300X", **more
):
    how = Mismatch(Difference(difference), actual, "1.0", **{"differing": 3, "elements": 8} | more)
    failure = Failure(Outcome.WRONG, Stage.RESULT, number=number, mismatch=how, described=described)
    return {
        "outcome": Outcome.WRONG,
        "reproduced": described,
        "bugs": (1,) * described,
        "ran_on": ran_on,
        "failures": (failure,),
    }


BUG = {"outcome": Outcome.CHECK, "reproduced": True, "bugs": (1,)}
KINDS = {
    "pass": {"outcome": Outcome.PASS, "ran_on": "MI300X"},
    "emulated-pass": {"outcome": Outcome.PASS, "ran_on": "emulator"},
    "loads": {"outcome": Outcome.PASS},
    "not-run": {"outcome": Outcome.PASS, "not_run": "no device"},
    "refused": {"outcome": Outcome.UNSUPPORTED},
    "bug": BUG | {"failures": (run_line(1),)},
    "bug+": BUG | {"failures": (run_line(1), run_line(2))},
    "other": error("one"),
    "another": error("two"),
    "wrong": wrong(),
    "rounded": wrong(actual="2.001"),
    "other-value": wrong(actual="7.0"),
    "more-elements": wrong(differing=8),
    "other-result": wrong(number=1),
    "nan": wrong("nan", "nan"),
    "shape": wrong("shape", "[2]"),
    "dtype": wrong("dtype", "f16"),
    "garbage": wrong("nan", "nan", varies=True),
    "undescribed": wrong(described=False),
    "emulated-wrong": wrong(ran_on="emulator"),
    "race": wrong(ran_on="emulator", varies=True),
}


def result(kind, minor, **changes):
    return replace(Result("a", "rocm:gfx942", "rocm", f"3.{minor}.0", (), **KINDS[kind]), **changes)


def record_of(kinds):
    """At 3.2.0, 3.4.0 and so on, which leaves room between them."""
    return Record("digest", in_order([Entry.of(result(k, 2 * n)) for n, k in enumerate(kinds, 1)]))


@pytest.mark.parametrize(
    ("recorded", "kind", "minor", "status"),
    [
        ("", "pass", 2, "ok"),
        ("", "bug", 2, "regressed"),
        ("", "refused", 2, "stale"),
        ("pass", "bug", 2, "regressed"),
        ("bug", "bug", 9, "known"),
        ("bug", "pass", 9, "fixed"),
        ("bug", "other", 2, "changed"),
        ("bug", "bug+", 2, "changed"),
        ("bug+", "bug", 2, "known"),
        ("other", "another", 2, "changed"),
        ("bug pass", "bug", 3, "known"),
        ("bug pass", "pass", 3, "ok"),
        ("bug pass", "bug", 5, "regressed"),
        ("pass bug", "other", 3, "regressed"),
        ("refused pass", "refused", 2, "skipped"),
        ("pass", "refused", 1, "skipped"),
        ("pass", "refused", 3, "stale"),
        ("pass refused", "refused", 4, "stale"),
        ("pass refused pass", "refused", 4, "skipped"),
        ("pass pass", "refused", 3, "regressed"),
        ("wrong", "not-run", 2, "skipped"),
        ("bug", "not-run", 2, "fixed"),
        ("wrong", "other", 2, "changed"),
        ("wrong", "rounded", 9, "known"),
        *(
            ("wrong", kind, 2, "changed")
            for kind in ("other-value", "more-elements", "other-result", "nan", "shape", "dtype")
        ),
        ("garbage", "other-value", 2, "known"),
        ("garbage", "shape", 2, "changed"),
        ("not-run", "emulated-wrong", 2, "known"),
        ("not-run", "undescribed", 2, "regressed"),
        ("loads", "wrong", 2, "regressed"),
        ("not-run emulated-pass", "emulated-wrong", 5, "regressed"),
        ("other", "emulated-wrong", 2, "changed"),
        ("wrong", "emulated-pass", 2, "skipped"),
        ("emulated-wrong", "emulated-pass", 4, "fixed"),
        ("emulated-wrong", "pass", 2, "fixed"),
        ("race", "pass", 2, "skipped"),
    ],
)
def test_status(recorded, kind, minor, status):
    assert assess(result(kind, minor), record_of(recorded.split())).status == status


@pytest.mark.parametrize("variant", [{"requested": "rocm:gfx90a"}, {"flags": ("--x",)}])
def test_a_variant_uses_its_family_and_may_pass(variant):
    statuses = [
        assess(result(k, 2, **variant), record_of(["bug"])).status for k in ("pass", "bug", "other")
    ]
    assert statuses == ["ok", "known", "changed"]


def test_xfail_with_no_record():
    statuses = [assess(result(k, 2, xfail=True), Record()).status for k in ("pass", "bug", "other")]
    assert statuses == ["fixed", "known", "changed"]


kinds = st.sampled_from(list(KINDS))
histories = st.lists(kinds, max_size=5)


@given(histories, kinds, st.integers(0, 12))
def test_a_failure_is_green_only_beside_a_like_failure(history, kind, minor):
    new = result(kind, minor)
    status = assess(new, record_of(history)).status
    assert (status == "ok") <= (new.outcome == "pass")
    if new.outcome.is_failure and not status.fails_the_run:
        ends = [min(max(position, 1), len(history)) for position in (minor // 2, (minor + 1) // 2)]
        beside = {history[end - 1] for end in ends}
        is_first_execution = "not-run" in beside and new.outcome == "wrong" and new.reproduced
        assert is_first_execution or new.outcome in {KINDS[each]["outcome"] for each in beside}


@given(histories, kinds, st.integers(0, 12))
def test_what_was_just_recorded_is_as_expected_unless_stale(history, kind, minor):
    new = result(kind, minor)
    record = merged(record_of(history), [new], "digest")
    assume(Entry.of(new) in record.entries or not new.emulated)
    status = assess(new, record).status
    assert status in ("ok", "known", "skipped", "stale")


@given(histories, kinds, st.integers(0, 3))
def test_a_regression_after_the_newest_pass_needs_accept(history, kind, later):
    new = result(kind, 2 * len(history) + 2 + later)
    needs_accept = bool(hidden_regressions(record_of([*history, "pass"]), [new]))
    assert needs_accept == (new.outcome.is_failure or (kind == "refused" and not later))


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        ("wrong", "not-run", "wrong"),
        ("emulated-wrong", "not-run", "wrong"),
        ("wrong", "emulated-pass", "wrong"),
        ("emulated-wrong", "pass", "pass"),
        ("not-run", "emulated-wrong", "wrong"),
    ],
)
def test_weaker_evidence_never_replaces_stronger(old, new, outcome):
    record = merged(record_of([old]), [result(new, 2)], "digest")
    assert [entry.outcome for entry in record.entries] == [outcome]


@pytest.mark.parametrize(
    ("recorded", "label"), [("", "fails"), ("not-run", "fails"), ("pass", "regressed")]
)
def test_only_what_once_passed_has_regressed(recorded, label):
    assert assess(result("undescribed", 2), record_of(recorded.split())).label == label


@given(histories)
def test_a_record_reads_back_as_written(tmp_path_factory, history):
    root = tmp_path_factory.getbasetemp()
    (root / "golden").mkdir(exist_ok=True)
    (root / "golden/a.json").write_text(record_of(history).to_text())
    assert load_record(Repro("a", root / "a.mlir", root, "", (), False)) == record_of(history)


@pytest.mark.parametrize(
    ("later", "proof"),
    [
        (result("pass", 4), "proven"),
        (result("not-run", 4), "open"),
        (result("pass", 4, ran_on="", diagnosis="as expected: error: refused"), "proven"),
    ],
)
def test_what_shows_that_a_wrong_result_is_fixed(project, later, proof):
    record = Record("digest", (Entry.of(result("wrong", 2)), Entry.of(later)))
    assert proof_of(Repro.load(project.add("a", "// BUG: check\n")), record) == proof
