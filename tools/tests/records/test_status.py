"""The status rule, as a pure function."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iree_regress.evaluation.result import Outcome, Result
from iree_regress.records.proof import proof_of
from iree_regress.records.record import Entry, Record, in_order, load_record
from iree_regress.records.recording import hidden_regressions, merged
from iree_regress.records.status import assess
from iree_regress.repro.repro import Repro

KINDS = {
    "pass": {"outcome": Outcome.PASS, "ran": True},
    "not-run": {"outcome": Outcome.PASS, "not_run": "no device"},
    "refused": {"outcome": Outcome.UNSUPPORTED},
    "bug": {"outcome": Outcome.CHECK, "reproduced": True, "bugs": (1,), "failing": ("RUN 1",)},
    "bug+": {
        "outcome": Outcome.CHECK,
        "reproduced": True,
        "bugs": (1,),
        "failing": ("RUN 1", "RUN 2"),
    },
    "other": {"outcome": Outcome.ERROR, "failing": ("compile",), "signature": "one"},
    "another": {"outcome": Outcome.ERROR, "failing": ("compile",), "signature": "two"},
    "wrong": {
        "outcome": Outcome.WRONG,
        "reproduced": True,
        "bugs": (1,),
        "ran": True,
        "failing": ("result 0",),
    },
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
        assert new.outcome in {KINDS[history[end - 1]]["outcome"] for end in ends}


@given(histories, kinds, st.integers(0, 12))
def test_what_was_just_recorded_is_as_expected_unless_stale(history, kind, minor):
    new = result(kind, minor)
    status = assess(new, merged(record_of(history), [new], "digest")).status
    assert status in ("ok", "known", "skipped", "stale")


@given(histories, kinds, st.integers(0, 3))
def test_a_regression_after_the_newest_pass_needs_accept(history, kind, later):
    new = result(kind, 2 * len(history) + 2 + later)
    needs_accept = bool(hidden_regressions(record_of([*history, "pass"]), [new]))
    assert needs_accept == (new.outcome.is_failure or (kind == "refused" and not later))


def test_a_result_that_was_not_run_never_replaces_one_that_was():
    record = merged(record_of(["wrong"]), [result("not-run", 2)], "digest")
    assert [entry.outcome for entry in record.entries] == ["wrong"]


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
        (result("pass", 4, ran=False, diagnosis="as expected: error: refused"), "proven"),
    ],
)
def test_what_shows_that_a_wrong_result_is_fixed(project, later, proof):
    record = Record("digest", (Entry.of(result("wrong", 2)), Entry.of(later)))
    assert proof_of(Repro.load(project.add("a", "// BUG: check\n")), record) == proof
