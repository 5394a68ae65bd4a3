import itertools
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_results import HOSTILE, report, row, write
from markdown_it import MarkdownIt

from iree_regress.records.results_file import read_results
from iree_regress.system.faults import Fault
from iree_regress.system.markdown import code


@pytest.fixture(autouse=True)
def in_an_empty_corpus(project, monkeypatch):
    monkeypatch.chdir(project.root)


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def rendered(markdown):
    return Parsed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))


def shard(index, count=3, plan="p"):
    return [{"index": index, "count": count, "plan": plan}]


def test_a_quiet_night_is_green(tmp_path):
    done = report(tmp_path, write(tmp_path / "r.json", row("a"), row("b", "known")))
    assert done.code == 0
    assert done["md"].startswith("# ✅ No regression\n")
    assert "2 results: 1 ok, 1 known" in done.text


def test_a_fix_is_red_and_no_regression(tmp_path):
    done = report(tmp_path, write(tmp_path / "r.json", row("a", "fixed")))
    assert done.code == 1
    assert done["md"].startswith("# ❌ No regression; 1 repro got fixed\n")


def test_shards_are_merged(tmp_path):
    for n in (1, 2, 3):
        write(tmp_path / f"in/{n}/results.json", row(f"r{n}"), shards=shard(n))
    done = report(tmp_path, tmp_path / "in")
    assert done.code == 0
    assert [r["repro"] for r in json.loads(done["json"])["results"]] == ["r1", "r2", "r3"]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ([{"shards": shard(1)}, {"shards": shard(1)}, {"shards": shard(3)}], "no results from 2/3"),
        ([{"shards": shard(1, 2)}, {"shards": shard(2, 2, "q")}], "different lists of jobs"),
        ([{"interrupted": True}], "interrupted"),
        ([{"faults": [{"repro": "a", "message": "the disk is full"}]}], "the disk is full"),
        ([], "there are no results"),
    ],
)
def test_an_incomplete_night_is_red_and_not_blamed_on_iree(tmp_path, parts, message):
    (tmp_path / "in").mkdir()
    for n, part in enumerate(parts):
        write(tmp_path / f"in/{n}.json", row(f"r{n}"), **part)
    done = report(tmp_path, tmp_path / "in")
    assert done.code == 2
    assert done["md"].startswith("# ❌ The set-up failed, which is not IREE's fault\n")
    for text in (done.text, done["md"], done["html"], done["xml"]):
        assert message in text
    assert report(tmp_path / "again", tmp_path / "report.json").code == 2


def test_a_night_that_skipped_everything_is_not_green(tmp_path):
    skipped = row("a", "skipped", "unsupported", reason="it needs torch")
    done = report(tmp_path, write(tmp_path / "r.json", skipped))
    assert done.code == 2 and "every job was skipped, the first because it needs torch" in done.text


def test_lost_coverage_is_in_the_headline(tmp_path):
    baseline = write(tmp_path / "b.json", row("a"), row("b", ran=True), row("c"))
    rows = [row("a", "skipped", "unsupported"), row("b", not_run="no device"), row("c")]
    done = report(tmp_path, write(tmp_path / "r.json", *rows), "--baseline", baseline)
    assert done["md"].startswith("# ✅ No regression; 2 results no longer checked\n")


@pytest.mark.parametrize("iree", ["3.2.0", "3.9.0"])
def test_a_boundary_is_not_carried_backwards_or_over_untried_releases(tmp_path, iree):
    boundary = {"before": "3.2.0", "after": "3.3.0", "settled": True}
    baseline = write(tmp_path / "b.json", row("a", "regressed", boundary=boundary))
    tonight = write(tmp_path / "r.json", row("a", "regressed", iree=iree))
    assert "| not bisected |" in report(tmp_path, tonight, "--baseline", baseline)["md"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_pass_in_one_file_does_not_hide_a_finding_in_another(tmp_path, order):
    files = [write(tmp_path / f"{status}.json", row("a", status)) for status in ("ok", "regressed")]
    assert report(tmp_path, *files[::order]).code == 1


def test_findings_are_grouped_by_cause(tmp_path):
    wrong = {"outcome": "wrong", "diagnosis": "result 0: 4 of 4 elements differ"}
    rows = [
        row("alone", "regressed", diagnosis="error: another thing"),
        row("one", "regressed"),
        row("two", "regressed", target="rocm:gfx942"),
        row("sum", "regressed", **wrong),
        row("product", "regressed", **wrong),
    ]
    groups = report(tmp_path, write(tmp_path / "r.json", *rows))["md"].split("### ")[1:]
    assert len(groups) == 4
    assert "`one`" in groups[0] and "`two`" in groups[0]
    assert "iree-regress run one --target cpu --iree 3.3.0" in groups[0]


def test_what_moved_comes_first_and_an_old_finding_keeps_its_boundary(tmp_path):
    boundary = {"before": "3.0.0", "after": "3.1.0", "settled": True}
    before = [
        row("broke"),
        row("old", "regressed", since="2026-01-02", boundary=boundary),
        row("other", "regressed", diagnosis="error: at first this", boundary=boundary),
        row("mended", "regressed"),
        row("device", ran=True),
        row("gone"),
    ]
    baseline = write(tmp_path / "b.json", *(r | {"iree": "3.2.0"} for r in before))
    rows = [row(name, "regressed") for name in ("broke", "old", "other")]
    rows += [row("mended"), row("device", not_run="no device")]
    tonight = write(tmp_path / "r.json", *rows, date="2026-01-09")
    new, old = report(tmp_path, tonight, "--baseline", baseline)["md"].split("## Still open")
    assert "`broke` | `cpu 3.3.0` | not bisected | `2026-01-09`" in new
    assert "`other` | `cpu 3.3.0` | not bisected | `2026-01-09`" in new
    assert "`old` | `cpu 3.3.0` | `between 3.0.0 and 3.1.0` | `2026-01-02`" in old
    for move in ("Was regressed, now ok: 1", "now only compiled: 1", "not evaluated now: 1"):
        assert move in new


@pytest.mark.parametrize(("interrupted", "kept"), [(True, ["a", "b"]), (False, ["a"])])
def test_a_broken_night_does_not_wipe_the_baseline(tmp_path, interrupted, kept):
    baseline = write(tmp_path / "b.json", row("a"), row("b"))
    tonight = write(tmp_path / "r.json", row("a"), interrupted=interrupted)
    report(tmp_path, tonight, "--baseline", baseline, "--save-baseline", baseline)
    assert [r.result.repro for r in read_results(baseline).results] == kept


@pytest.mark.parametrize(
    ("metric", "before", "noise", "grown"),
    [
        ("compile-seconds", 0.3, 0.9, 4.0),
        ("compile-seconds", 20, 25, 31),
        ("module-size", 10_000, 11_000, 30_000),
        ("shared-memory", 16384, 16640, 32768),
        ("scratch", 0, 16, 512),
        ("registers", 100, 110, 256),
        ("spills", 0, 0, 3),
        ("instructions", 50_000, 52_000, 90_000),
    ],
)
def test_growth_is_shown_and_fails_nothing(tmp_path, metric, before, noise, grown):
    names = ("noisy", "grown", "edited")
    baseline = write(tmp_path / "b.json", *(row(n, metrics={metric: before}) for n in names))
    rows = [
        row("noisy", metrics={metric: noise}),
        row("grown", metrics={metric: grown}),
        row("edited", metrics={metric: grown}, digest="other"),
    ]
    done = report(tmp_path, write(tmp_path / "r.json", *rows), "--baseline", baseline)
    assert done.code == 0
    assert f"`grown` | `cpu 3.3.0` | {metric}" in done["md"]
    assert "noisy" not in done["md"] and "edited" not in done["md"]


def test_a_slow_machine_is_one_remark(tmp_path):
    def night(name, *times):
        rows = (row(f"r{n}", metrics={"compile-seconds": t}) for n, t in enumerate(times))
        return write(tmp_path / name, *rows)

    done = report(
        tmp_path, night("r.json", 20, *[4] * 11), "--baseline", night("b.json", *[2] * 12)
    )
    assert "The median compile took 2.0x as long" in done["md"]
    assert done["md"].count("compile-seconds") == 1


def test_hostile_text_stays_text(tmp_path):
    boundary = dict.fromkeys(["before", "after"], HOSTILE) | {"compare_url": "javascript:alert(1)"}
    everywhere = dict.fromkeys(["diagnosis", "reason", "target", "iree", "since"], HOSTILE)
    hostile = row(HOSTILE, "regressed", flags=[HOSTILE], boundary=boundary, **everywhere)
    faults = [{"repro": HOSTILE, "message": HOSTILE}]
    file = write(tmp_path / "r.json", hostile, faults=faults, departures=faults, suite=HOSTILE)
    done = report(tmp_path, file)
    script = "<script>document.title='taken'</script>"
    summary, page = rendered(done["md"]), Parsed(done["html"])
    assert not {"script", "img", "a"} & set(summary.tags)
    assert page.tags.count("script") == 3 and "javascript:" not in done["html"]
    assert script in summary.text and script in page.text
    assert script in ElementTree.fromstring(done["xml"]).find(".//failure").text
    assert "\x1b" not in done.text


@given(st.text("`|<>&\\*_[]()!#~;a \n", min_size=1).filter(str.strip))
def test_any_text_survives_a_table_cell(text):
    parsed = rendered(f"| h |\n| --- |\n| {code(text)} |")
    assert parsed.tags == ["table", "thead", "tr", "th", "tbody", "tr", "td", "code"]
    assert parsed.text.split() == ["h", *text.split()]


def test_a_thousand_causes_fit_a_job_summary(tmp_path):
    words = map("".join, itertools.product("abcdefghij", repeat=3))  # Numbers tell no causes apart.
    rows = [row(word, "regressed", diagnosis=f"error: {word}\n" + "é<" * 900) for word in words]
    done = report(tmp_path, write(tmp_path / "r.json", *rows))
    assert len(done["md"].encode()) < 1 << 20
    assert done["md"].startswith("# ❌ 1000 repros regressed") and "left out" in done["md"]
    assert done["html"].count("<article") == 1000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1, "resul', "Unterminated"),
        ('{"format": 1, "changes": []}', "missing required field `results`"),
        ('{"format": 2, "results": []}', "upgrade"),
        (
            json.dumps({"format": 1, "results": [row("a"), row("b", "odd")]}),
            "results[1]: Invalid enum value 'odd' - at `$.status`",
        ),
        (json.dumps({"format": 1, "results": [{"repro": "a"}]}), "results[0]"),
        (json.dumps({"format": 1, "results": [], "shards": shard(4)}), "no shard 4/3"),
    ],
)
def test_a_bad_file_is_named(tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    done = report(tmp_path, tmp_path / "bad.json")
    assert done.code == 2
    assert "bad.json" in done.text and message in done.text


def test_a_file_from_windows_or_a_later_release_is_read(tmp_path):
    text = json.dumps({"format": 1, "results": [row("a", novel=1)], "novel": 1}, indent=1)
    (tmp_path / "my results.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert report(tmp_path, tmp_path / "my results.json").code == 0


_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@given(st.sampled_from([*row("a"), "boundary", "next_steps"]), _JSON)
def test_any_value_is_read_or_refused(tmp_path, key, value):
    try:
        results = read_results(write(tmp_path / "r.json", row("a") | {key: value}))
    except Fault as fault:
        assert "results[0]" in str(fault)
    else:
        assert read_results(write(tmp_path / "again.json", **results.to_json())) == results
