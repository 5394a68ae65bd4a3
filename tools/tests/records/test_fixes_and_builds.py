"""FIX lines and recorded builds, as pure functions of a result and a record."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_status import KINDS, result

from iree_regress.linting.records import record_problems
from iree_regress.records.proof import proof_of
from iree_regress.records.record import Record, load_record
from iree_regress.records.recording import hidden_regressions, merged
from iree_regress.records.rows import Row
from iree_regress.records.status import Status, assess
from iree_regress.repro.corpus import load_repro
from iree_regress.repro.digests import repro_digest
from iree_regress.running.next_steps import with_next_steps
from iree_regress.system.faults import Fault
from support import IDENTITY

BUILD, NIGHTLY, DEV = "build:/x", "3.15.0rc20261201", "3.15.0.dev0+abcdef0"


def on(iree, kind, *after, **changes):
    fixes = tuple(f"abcdef0 after {version}" for version in after)
    return result(kind, 0, iree=iree, fixes=fixes, **changes)


def recorded(history, record=None, digest="text", **changes):
    """From `3.14.0=bug build=pass`, one after the other."""
    record = record or Record()
    for number, step in enumerate(history.split()):
        iree, kind = step.split("=")
        build = {"iree": BUILD, "recorded_under": f"{number:07}"} if iree == "build" else {}
        record = merged(record, [replace(on(iree, kind, **changes), **build)], digest)
    return record


@pytest.mark.parametrize("iree", [BUILD, NIGHTLY, DEV, "3.15.0"])
@pytest.mark.parametrize(
    ("history", "kind", "label"),
    [
        ("3.14.0=bug", "pass", "ok"),
        ("3.14.0=bug", "bug", "regressed"),
        ("3.14.0=bug", "other", "regressed"),
        ("3.14.0=other", "other", "regressed"),
        ("3.14.0=bug", "refused", "stale"),
        ("3.14.0=wrong", "not-run", "skipped"),
        ("3.14.0=wrong", "emulated-pass", "skipped"),
        ("3.14.0=emulated-wrong", "emulated-pass", "ok"),
        ("3.14.0=emulated-wrong", "emulated-wrong", "regressed"),
        ("3.14.0=not-run", "wrong", "regressed"),
        ("3.14.0=pass build=bug", "bug", "regressed"),
        ("3.14.0=pass build=bug", "pass", "ok"),
        ("3.14.0=bug 3.15.0rc20261120=bug", "bug", "regressed"),
        ("3.14.0=wrong 3.16.0=not-run", "wrong", "regressed"),
        ("", "bug", "regressed"),
    ],
)
def test_after_its_version_a_fix_has_to_hold(history, kind, label, iree):
    assert assess(on(iree, kind, "3.14.0"), recorded(history)).label == label


@pytest.mark.parametrize(
    ("history", "now", "label"),
    [
        ("3.14.0=bug", on("3.14.0", "bug", "3.14.0"), "known"),
        ("3.14.0=bug", on("3.14.0", "pass", "3.14.0"), "fixed"),
        ("3.14.0=bug", on("3.13.0", "bug", "3.14.0"), "known"),
        ("3.14.0=bug", on("3.14.0.dev0+abcdef0", "pass", "3.14.0"), "ok"),
        ("3.14.0=bug", on(BUILD, "bug", "3.14.0", flags=("-O3",)), "regressed"),
        ("3.12.0=bug 3.13.0=pass 3.14.0=bug", on(BUILD, "bug", "3.12.0"), "known"),
        ("3.12.0=bug 3.13.0=pass 3.14.0=bug", on(BUILD, "pass", "3.12.0"), "fixed"),
        ("3.12.0=bug 3.13.0=pass 3.14.0=bug", on(BUILD, "bug", "3.12.0", "3.14.0"), "regressed"),
        ("3.14.0=pass build=bug", on(BUILD, "bug"), "known"),
        ("3.14.0=pass build=bug", on(BUILD, "pass"), "fixed"),
        ("3.14.0=pass build=bug", on(BUILD, "other"), "changed"),
        ("3.14.0=pass build=bug", on(NIGHTLY, "bug"), "known"),
        ("3.14.0=pass build=bug", on(NIGHTLY, "pass"), "ok"),
        ("3.14.0=pass build=bug", on("3.14.0", "bug"), "regressed"),
        ("3.14.0=pass build=bug", on("3.15.0", "bug"), "regressed"),
        ("3.14.0=pass build=bug 3.15.0=pass", on(BUILD, "bug"), "regressed"),
        ("3.14.0=pass build=bug build=pass", on(BUILD, "bug"), "regressed"),
        ("3.14.0=bug build=pass", on(BUILD, "pass"), "fixed"),
        ("3.14.0=refused build=bug", on(BUILD, "refused"), "stale"),
        ("build=bug", on("3.14.0", "pass"), "ok"),
        ("build=bug", on("3.14.0", "bug"), "fails"),
        ("build=bug", on("3.14.0", "refused"), "skipped"),
        ("build=pass", on(BUILD, "other"), "regressed"),
    ],
)
def test_what_decides(history, now, label):
    assert assess(now, recorded(history)).label == label


def test_no_condition_can_name_flags_so_their_other_failure_stays_known():
    record = recorded("3.14.0=other", flags=("-O3",))
    assert assess(on(BUILD, "other", "3.14.0", flags=("-O3",)), record).label == "known"


steps = st.tuples(st.sampled_from(["3.13.0", "3.14.0", "build"]), st.sampled_from(sorted(KINDS)))
histories = st.lists(steps.map("=".join), max_size=30).map(" ".join)


@given(histories, st.sampled_from([k for k, v in KINDS.items() if v["outcome"].is_failure]))
def test_no_record_makes_a_failure_green_against_a_fix(history, kind):
    assert assess(on(BUILD, kind, "3.14.0"), recorded(history)).status.fails_the_run


@given(histories)
def test_builds_do_not_pile_up(history):
    assert len(recorded(history).builds) <= 2


@pytest.mark.parametrize(
    ("history", "now", "needs_accept"),
    [
        ("3.13.0=bug 3.14.0=pass", on(BUILD, "bug", recorded_under="a" * 7), True),
        ("3.14.0=pass", on(BUILD, "other", recorded_under="a" * 7), True),
        ("3.14.0=pass", on(BUILD, "bug", recorded_under="a" * 7), False),
        ("3.14.0=bug", on("3.15.0", "bug", "3.14.0"), True),
        ("3.14.0=bug", on(NIGHTLY, "bug", "3.14.0"), True),
        ("3.14.0=bug", on("3.15.0", "bug"), False),
    ],
)
def test_recording_hides_no_regression(history, now, needs_accept):
    assert bool(hidden_regressions(recorded(history), [now])) == needs_accept


@pytest.mark.parametrize(
    ("history", "proof"),
    [
        ("build=bug", "open"),
        ("3.14.0=pass build=bug", "open"),
        ("build=bug build=pass", "proven"),
        ("build=bug 3.14.0=pass", "open"),
        ("build=bug 3.15.0=pass", "proven"),
        ("build=pass", "guard"),
    ],
)
def test_what_a_build_proves_survives_the_file(project, history, proof):
    repro = load_repro(project.add("a", IDENTITY))
    project.write("golden/a.json", (record := recorded(history)).to_text())
    assert (load_record(repro), proof_of(repro, record)) == (record, proof)


@pytest.mark.parametrize(
    ("line", "history", "complaint"),
    [
        ("FIX: abcdef0 after 3.14.0", "3.14.0=bug", ""),
        ("FIX: abcdef0 after 3.14.0", "3.14.0=pass build=bug 3.15.0=pass", ""),
        ("FIX: abcdef0 after 3.12.0", "3.12.0=bug 3.13.0=pass 3.14.0=bug", ""),
        ("FIX(cpu): abcdef0 after 3.13.0", "3.13.0=bug 3.14.0=bug", ""),
        ("FIX: abcdef0 after 3.13.0", "3.13.0=bug 3.14.0=bug", "3.14.0 still has the bug on rocm"),
        ("FIX: abcdef0 after 3.14.0", "3.13.0=bug 3.14.0=pass", "last release that fails is 3.13"),
        ("FIX: abcdef0 after 3.41.0", "3.14.0=bug", "no such release"),
    ],
)
def test_lint_compares_a_fix_with_the_record(project, line, history, complaint):
    digest = repro_digest(load_repro(project.add("a", f"// BUG: check\n{IDENTITY}")))
    repro = load_repro(project.add("a", f"// BUG: check\n// {line}\n{IDENTITY}"))
    found = list(record_problems(repro, recorded(history, digest=digest)))
    assert [complaint in text for text in found] == [True] * bool(complaint), found


@pytest.mark.parametrize(
    "value",
    [
        *("", "abcdef0", "soon after 3.14.0", "abcdef0 after 3.2.7", f"abcdef0 after {NIGHTLY}"),
        *("abcdefa afer 3.14.0", "#12345 in 3.15.0", "https://example.com/pull/1 after"),
    ],
)
def test_a_malformed_fix(project, value):
    with pytest.raises(Fault, match=r"a\.mlir:1: FIX: "):
        load_repro(project.add("a", f"// FIX: {value}\n{IDENTITY}"))


def test_a_sentence_after_the_word_fix_is_a_comment(project):
    comment = "// FIX: Keep %a alive after the call, so that register 3 is not reused."
    assert load_repro(project.add("a", f"{comment}\n{IDENTITY}")).fixes == []


@pytest.mark.parametrize(
    ("statuses", "conditions"),
    [
        ({"cpu": "fixed", "rocm:gfx942": "fixed"}, [""]),
        ({"cpu": "fixed"}, ["(cpu)"]),
        ({"cpu": "fixed", "rocm:gfx942": "skipped"}, ["(cpu)"]),
        ({"cpu": "known", "rocm:gfx942": "fixed"}, ["(rocm)"]),
        (
            {"cpu": "fixed", "rocm:gfx942": "fixed", "rocm:gfx950": "known"},
            ["(cpu)", "(rocm:gfx942)"],
        ),
    ],
)
def test_the_line_to_add_claims_only_what_was_seen(statuses, conditions):
    known = {"fix": "X", "recorded_on": "3.14.0", "failing_families": ("cpu", "rocm")}
    rows = [
        Row(on(BUILD, "bug" if status == "known" else "pass", target=t), Status(status), **known)
        for t, status in statuses.items()
    ]
    row = next(row for row in with_next_steps(rows) if row.status is Status.FIXED)
    assert list(row.next_steps[1:]) == [f"  // FIX{each}: X" for each in conditions]
