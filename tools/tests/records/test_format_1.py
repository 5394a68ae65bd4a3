"""format_1/ holds a sample of what the first release stored, as that release wrote it. Only the
folders in its result files were renamed. It is never recorded again."""

import json
import shutil
from pathlib import Path

import pytest

from iree_regress.records.record import load_record
from iree_regress.repro.corpus import find_repros
from support import Project

SAMPLE = Path(__file__).with_name("format_1")


@pytest.fixture
def corpus(tmp_path):
    project = Project(tmp_path / "corpus")
    shutil.copytree(SAMPLE, project.root, dirs_exist_ok=True)
    return project


def by_job(rows):
    return {(row["repro"], row["target"]): row for row in rows}


def test_its_corpus_runs_green_and_lints_clean(corpus):
    ran = corpus.cli("run", "--suite", "default", "--device", "none", with_json=True)
    before = by_job(json.loads((SAMPLE / "results/green.json").read_text())["results"])
    assert ran.code == 0
    for job, row in by_job(ran.results).items():
        assert row.keys() >= before[job].keys()
        for key in ("status", "outcome", "reproduced", "ran", "failing", "signature"):
            assert row[key] == before[job][key], (job, key)
    assert corpus.cli("lint").code == 0


def test_its_rocm_entries_were_never_run_and_the_first_execution_is_green(corpus):
    ran = corpus.cli("run", "--target", "rocm", "--device", "emulator", with_json=True)
    first = by_job(ran.results)["gather/index_past_end_not_clamped", "rocm:gfx942"]
    assert (ran.code, first["status"], first["ran_on"]) == (0, "known", "emulator")
    assert "first execution" in first["reason"]


def test_its_records_lose_nothing_when_they_are_written_again(corpus):
    def entries(text):
        lines = json.loads(text)["entries"]
        return {(e["target"], *e["flags"], v): e | {"iree": v} for e in lines for v in e["iree"]}

    for location in find_repros([corpus.root]):
        record = load_record(location.load())
        old, new = entries(record.path.read_text()), entries(record.to_text())
        assert new.keys() == old.keys()
        assert all(new[key].items() >= entry.items() for key, entry in old.items())
        record.path.write_text(record.to_text())
        assert load_record(location.load()) == record


def test_a_known_wrong_value_that_turns_into_another_has_changed(corpus):
    program = corpus.root / "repros/elementwise/pow_negative_base.mlir"
    record = corpus.root / "golden/elementwise/pow_negative_base.json"
    assert " is nan," in record.read_text()
    record.write_text(record.read_text().replace(" is nan,", " is 3.5,"))
    ran = corpus.cli("run", program, "--target", "cpu", with_json=True)
    assert (ran.code, ran.results[0]["status"]) == (1, "changed")


@pytest.mark.parametrize(("name", "code"), [("green", 0), ("red", 1)])
def test_its_result_files_lose_nothing_in_a_report(corpus, name, code):
    file = corpus.root / f"results/{name}.json"
    ran = corpus.cli("report", file, "--baseline", "results/green.json", "--html", "page.html", with_json=True)  # fmt: skip
    assert ran.code == code
    merged = by_job(ran.results)
    for job, row in by_job(json.loads(file.read_text())["results"]).items():
        assert merged[job].items() >= row.items()
