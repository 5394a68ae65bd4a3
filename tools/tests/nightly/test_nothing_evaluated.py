"""A run that says nothing is not green."""

import pytest
from made_up_results import report

from support import IDENTITY, LAST_WITH_GFX940, reference


@pytest.mark.parametrize(
    "command", [["run"], ["history", "a", "--verify", "--iree=installed"]], ids=["run", "verify"]
)
def test_a_run_in_which_every_job_is_skipped_is_a_fault(project, command):
    project.add("a", IDENTITY)
    ran = project.cli(*command, "--target=rocm:gfx940", with_json=True)
    assert ran.code == 2 and "every job was skipped, the first because IREE has gfx940" in ran.err
    assert "agrees" not in ran.out and len(ran.json["faults"]) == 1


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        (["--target=cpu", "--target=rocm:gfx940"], "--target rocm:gfx940"),
        (
            ["--target=rocm:gfx940", "--iree=installed", f"--iree={LAST_WITH_GFX940}"],
            "--iree installed",
        ),
        (["--target=rocm:gfx940", f"--iree={LAST_WITH_GFX940}..3.3.0"], ""),
        (["--target=cpu", "--target=rocm"], ""),
    ],
)
def test_a_named_target_or_toolchain_that_cannot_work_is_a_fault(project, options, culprit):
    project.add("a", f"// UNSUPPORTED: rocm && !gfx940\n{IDENTITY}")
    ran = project.cli("run", *options)
    assert ran.code == (2 if culprit else 0), ran.text
    assert (f"nothing was evaluated for {culprit}" in ran.err) == bool(culprit)


def test_only_the_report_judges_shards_whose_jobs_are_all_skipped(project, tmp_path):
    for name in "ab":
        project.add(name, "// UNSUPPORTED: true\n// RUN: true\n")
    files = [tmp_path / f"{n}.json" for n in (1, 2)]
    assert [project.cli("run", f"--shard={f.stem}/2", "--json", f).code for f in files] == [0, 0]
    assert report(tmp_path, *files).code == 2


def test_a_repro_that_was_compiled_and_checked_counts_though_its_bug_needs_a_run(project, tmp_path):
    project.add("a", f"// BUG: wrong\n{IDENTITY}", reference("return x"))
    ran = project.cli("run", "--target=rocm", "--device=none", with_json=True)
    assert (ran.code, ran.results[0]["status"]) == (0, "skipped")
    assert report(tmp_path, project.root / "output.json").code == 0


def test_a_failure_with_no_record_is_not_called_a_regression(project, tmp_path):
    project.add("a", '// RUN: test -z "$BROKEN"\n')
    passed = tmp_path / "passed.json"
    assert project.cli("run", "--json", passed).code == 0
    ran = project.cli("run", "--no-cache", env={"BROKEN": "1"})
    assert ran.code == 1 and "\n1 fails in" in ran.out and "regressed" not in ran.out
    assert "iree-regress history repros/a.mlir" in ran.out
    ran = project.cli("run", "--no-cache", "--baseline", passed, env={"BROKEN": "1"})
    assert ran.out.startswith("regressed") and "\n1 regressed in" in ran.out
