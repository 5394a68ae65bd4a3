"""One run's end, or one job's defect, touches no other."""

import json
import threading

import pytest
from mishaps import eventually

from iree_regress.commands import cli
from iree_regress.running import runner
from iree_regress.system import process
from iree_regress.system.parallel import in_parallel


def wait_for(path):
    script = 'touch "$0.started"; while [ ! -e "$0" ]; do sleep 0.05; done'
    return process.run(["sh", "-c", script, path])


def has_started(path):
    return eventually(path.with_suffix(".started").exists)


def test_a_run_that_ends_early_leaves_the_children_of_another(tmp_path):
    def leave_early(_):
        has_started(tmp_path / "other")
        with in_parallel(until_the_other_has_looked, [0], 1):
            has_started(tmp_path / "never")
        (tmp_path / "other").touch()
        return process.run(["true"])

    def until_the_other_has_looked(_):
        with pytest.raises(KeyboardInterrupt):
            wait_for(tmp_path / "never")
        threading.Event().wait(0.5)

    with (
        in_parallel(wait_for, [tmp_path / "other"], 1) as other,
        in_parallel(leave_early, [0], 1) as outer,
    ):
        assert [finished.ok for _, finished in [*outer, *other]] == [True, True]


def test_cancelling_reaches_the_runs_nested_in_it(tmp_path):
    ends = []

    def nested(path):
        with pytest.raises(KeyboardInterrupt) as end, in_parallel(wait_for, [path], 1) as inner:
            list(inner)
        ends.append(end)

    with in_parallel(nested, [tmp_path / "never"], 1):
        has_started(tmp_path / "never")
    assert len(ends) == 1


def test_a_defect_in_one_job_costs_no_other_result(project, monkeypatch):
    real = runner.perform
    monkeypatch.setattr(
        runner, "perform", lambda job, *a, **k: 1 / 0 if job.repro.id == "a" else real(job, *a, **k)
    )
    paths = [str(project.add(name, "// RUN: true\n")) for name in "ab"]
    with pytest.raises(SystemExit) as left:
        cli(["run", *paths, "--json", str(project.root / "out.json")])
    document = json.loads((project.root / "out.json").read_text())
    assert (left.value.code, [row["repro"] for row in document["results"]]) == (2, ["b"])
    assert "ZeroDivisionError" in document["faults"][0]["message"]


def test_an_uncapped_command_may_pass_both_caps(monkeypatch):
    monkeypatch.setenv("IREE_REGRESS_MEMORY_LIMIT", "1")
    monkeypatch.setenv("IREE_REGRESS_OUTPUT_LIMIT", "1")
    assert process.run(["sh", "-c", "echo built; sleep 2.5"], capped=False).ok
