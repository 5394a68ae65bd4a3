import pytest
from chromium import CHROMIUM, browser
from made_up_results import HOSTILE, report, row, write

from support import WITH_EMBEDDING_BUG

EMBEDDING = "gather/embedding_widened_table"
SHOWN = "#matrix tbody th:first-child"


@pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the path")
def test_the_page_in_a_browser(project, tmp_path):
    project.borrow(EMBEDDING)
    rows = [
        row(EMBEDDING),
        row("hostile", "regressed", diagnosis=HOSTILE.replace("\0", "")),
        row("hostile", flags=["--iree-opt-level=O3"]),
    ]
    assert report(tmp_path, write(tmp_path / "r.json", *rows), "--corpus", project.root).code == 1
    with browser(tmp_path / "profile") as tab:
        tab.open(tmp_path / "report.html")
        assert tab.texts("h1") == ["✗ 1 repro regressed"]
        assert tab.texts(SHOWN)[:2] == ["hostile", EMBEDDING]
        tab.click("#variants")
        assert tab.texts(SHOWN)[:2] == ["hostile", "hostile"]

        tab.click("td.finding")
        assert tab.texts("#cell-diagnosis") == [HOSTILE.replace("\0", "")]
        assert tab.texts("#cell-command") == ["iree-regress run hostile --target cpu --iree 3.3.0"]
        assert "taken" not in tab.evaluate("document.title")

        # These words are only in the diagnosis of one recorded release.
        tab.click("#words")
        tab.type("Stack allocation")
        assert set(tab.texts(SHOWN)) == {EMBEDDING}
        assert tab.texts("#shown") == ["1 of 2 repros"]
        assert tab.texts("#matrix td.bug") == ["E"]

        tab.click("#matrix tr:not([hidden]) td.bug")
        assert "exceeded stack allocation limit" in tab.texts("#cell-diagnosis")[0]
        command = f"iree-regress run {EMBEDDING} --target cpu --iree {WITH_EMBEDDING_BUG}"
        assert tab.texts("#cell-command") == [command]
        tab.press("ArrowRight")
        assert tab.texts("#cell-text") == ["Recorded: pass, matches torch."]
        tab.press("Escape")
        assert tab.texts("#cell") == []

        tab.click("#matrix tbody:not([hidden]) th a")
        tab.evaluate("new Promise((done) => setTimeout(done))")
        assert tab.texts("#bug-title") == [f"{EMBEDDING} (proven)"]
        assert f"{WITH_EMBEDDING_BUG:<28} error       [reproduced]" in tab.texts("#bug-history")[0]
        program = (project.root / f"repros/{EMBEDDING}.mlir").read_text()
        assert tab.texts("#bug-program")[0].strip() == program.strip()

        assert not tab.seen("Runtime.exceptionThrown") and not tab.seen("Log.entryAdded")
        assert len(tab.seen("Network.requestWillBeSent")) == 1
