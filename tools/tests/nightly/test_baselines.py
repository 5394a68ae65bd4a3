"""What `report` makes of a baseline, of a file with no record, and of the emulator."""

import json
from xml.etree import ElementTree

import pytest
from made_up_results import report, row, write

ROCM = {"target": "rocm:gfx942", "requested": "rocm"}


def on_rocm(ran_on, status="ok", race=False, **more):
    mismatch = {"difference": "elements", "actual": "1", "expected": "2"}
    wrong = {"outcome": "wrong", "stage": "result", "number": 0, "mismatch": mismatch, "race": race}
    failures = [] if status == "ok" else [wrong]
    outcome = "wrong" if failures else "pass"
    return row("a", status, outcome, ran_on=ran_on, failures=failures) | ROCM | more


@pytest.fixture(autouse=True)
def in_an_empty_corpus(project, monkeypatch):
    monkeypatch.chdir(project.root)


@pytest.fixture
def night(tmp_path):
    """Reports these rows as the workflow does: against one file, which it then replaces."""
    (tmp_path / "baseline").mkdir()

    def run(day, *rows, iree=None):
        rows = [each | {"iree": iree or f"3.15.0rc202701{day:02}"} for each in rows]
        tonight = write(tmp_path / "r.json", *rows, date=f"2027-01-{day:02}")
        saved = tmp_path / "baseline/nightly.json"
        return report(tmp_path, tonight, "--baseline", saved.parent, "--save-baseline", saved)

    return run


@pytest.mark.parametrize("before", ["ok", "fixed"])
def test_a_pass_that_became_a_known_failure_is_a_regression_for_one_night(night, before):
    night(1, row("a", before))
    done = night(2, row("a", "known", reason="recorded as error on 3.14.0"))
    assert done.code == 1 and done["md"].startswith("# ❌ 1 repro regressed\n")
    assert "✓ No regression" not in done["html"] and "<failure" in done["xml"]
    assert "bisect a --target cpu --old 3.15.0rc20270101 --new 3.15.0rc20270102" in done["md"]
    assert night(3, row("a", "known")).code == 0


def test_a_known_failure_on_an_older_release_than_the_baselines_is_none(night):
    night(1, row("a"))
    assert night(2, row("a", "known"), iree="3.2.0").code == 0


def test_what_has_no_record_fails_until_a_baseline_shows_that_it_passed(night):
    failing = row("a", "regressed", unrecorded=True, reason="with no record")
    done = night(1, failing)
    assert done.code == 1 and done["md"].startswith("# ❌ 1 repro fails\n")
    for text in (done.text, done["md"], done["html"]):
        assert "regressed" not in text and "bisect a" not in text
    assert ElementTree.fromstring(done["xml"]).find(".//failure").get("type") == "fails"
    assert "iree-regress history a --target cpu" in done["md"]
    assert night(2, failing)["md"].startswith("# ❌ 1 repro fails\n")
    night(3, row("a"))
    for day in (4, 5):
        summary = night(day, failing)["md"]
        assert summary.startswith("# ❌ 1 repro regressed\n")
        assert "--old 3.15.0rc20270103" in summary
    assert "## Still open" in summary


@pytest.mark.parametrize("status", ["known", "regressed"])
def test_a_first_execution_is_red_and_no_regression(night, status):
    night(1, on_rocm("", not_run="no device"))
    done = night(2, on_rocm("emulator", status, unrecorded=status == "regressed"))
    assert done["md"].startswith("# ❌ 1 repro fails on a first execution on the emulator\n")
    assert "it was only compiled" in done["md"] and "bisect a" not in done["md"]


def test_a_rerun_of_a_night_gives_the_same_report(night):
    night(1, row("a"), row("b"), row("old", "regressed"), row("gone"))
    rows = row("a", "regressed"), row("b", "known"), row("old", "regressed")
    first = night(2, *rows)["md"]
    new, old = first.split("## Still open")
    assert "`a`" in new and "`b`" in new and "`old`" in old
    assert [night(2, *rows)["md"] for _ in range(2)] == [first] * 2
    assert "No new finding" in night(3, *rows)["md"]


def test_findings_stay_new_against_the_nights_own_result_file(tmp_path):
    tonight = write(tmp_path / "r.json", row("a", "regressed"), date="2027-01-01")
    assert "Still open" not in report(tmp_path, tonight, "--baseline", tonight)["md"]


def test_two_runs_of_a_build_on_one_day_are_compared(night):
    night(1, row("a"), iree="build:/b")
    assert night(1, row("a", "known"), iree="build:/b").code == 1


def test_the_emulator_is_named_in_every_format(night):
    night(1, on_rocm("MI300X"), on_rocm("MI300X", repro="b"))
    done = night(2, on_rocm("emulator", "regressed"), on_rocm("emulator", repro="b"))
    headline = "# ❌ 1 repro regressed on the emulator; 2 results no longer checked\n"
    assert done["md"].startswith(headline) and "now only on the emulator: 1" in done["md"]
    for text in (done.text, done["md"], done["html"]):
        assert "20270102 (emulator)" in text and "2 of them on the emulator" in text
    assert (
        '<td class="pass emulated"' in done["html"] and '<i class="pass emulated"' in done["html"]
    )
    assert "regressed (emulator)" in done["xml"] and "ran_on=emulator" in done["xml"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("one", "other", "kept", "code"),
    [
        (on_rocm("emulator"), on_rocm("MI300X"), "MI300X", 0),
        (on_rocm("emulator"), on_rocm("", not_run="no device"), "emulator", 0),
        (on_rocm("emulator", "regressed"), on_rocm("MI300X"), "MI300X", 0),
        (on_rocm("emulator", "regressed"), on_rocm("MI300X", "regressed"), "MI300X", 1),
        (on_rocm("emulator", "regressed"), on_rocm("", not_run="no device"), "emulator", 1),
        (on_rocm("emulator", "regressed", race=True), on_rocm("MI300X"), "emulator", 1),
    ],
)
def test_a_device_outranks_the_emulator_but_for_what_it_may_hide(
    tmp_path, order, one, other, kept, code
):
    files = [write(tmp_path / f"{n}.json", each) for n, each in enumerate((one, other))]
    done = report(tmp_path, *files[::order])
    assert (done.code, json.loads(done["json"])["results"][0]["ran_on"]) == (code, kept)
    assert ("but not on a device" in done["md"]) == (one["status"] != "ok" and not code)


def test_a_command_covers_every_target_and_starts_from_the_boundary(tmp_path):
    boundary = {"before": "3.1.0", "after": "3.2.0"}
    found = {"boundary": boundary, "passed_on": "2.9.0"}
    one = write(tmp_path / "1.json", row("a", "regressed", **found), row("b", "fixed"))
    rows = row("a", "regressed", **ROCM, **found), row("b", "fixed", **ROCM)
    summary = report(tmp_path, one, write(tmp_path / "2.json", *rows))["md"]
    assert "run a --target cpu --target rocm --iree 3.3.0\n" in summary
    # On 3.2.0, plain `rocm` would be another chip.
    assert "bisect a --target cpu --target rocm:gfx942 --old 3.1.0 --new 3.2.0\n" in summary
    assert "history b --target cpu --target rocm --iree 3.3.0 --record\n" in summary


def test_junit_keeps_to_the_rules_of_its_schema(tmp_path):
    """junit-10.xsd of Jenkins's xUnit plugin: the attributes and the children of each element."""
    totals = {"name", "tests", "failures", "errors"}
    rules = {
        "testsuites": (set(), totals | {"time"}, {"testsuite"}),
        "testsuite": (totals, totals | {"time", "skipped"}, {"testcase"}),
        "testcase": (
            {"name"},
            {"name", "time", "classname"},
            {"skipped", "error", "failure", "system-out"},
        ),
        "system-out": (set(), set(), set()),
    } | dict.fromkeys(("skipped", "error", "failure"), (set(), {"type", "message"}, set()))
    rows = [row(status, status, seconds=1 / 3) for status in ("ok", "known", "skipped", "fixed")]
    faults = [{"repro": "a", "message": "the disk is full"}]
    xml = report(tmp_path, write(tmp_path / "r.json", *rows, faults=faults))["xml"]
    elements = list(ElementTree.fromstring(xml).iter())
    assert {element.tag for element in elements} == set(rules)
    for element in elements:
        required, allowed, children = rules[element.tag]
        assert required <= set(element.attrib) <= allowed
        assert {child.tag for child in element} <= children
        assert len(element.get("time", "").partition(".")[2]) <= 3
