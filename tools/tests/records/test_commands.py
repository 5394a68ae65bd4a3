"""run, history, list and doctor, as a user calls them."""

import json
import re
import subprocess

import pytest

from support import (
    AFTER_EMBEDDING_BUG,
    BEFORE_EMBEDDING_BUG,
    FIRST_WITHOUT_GFX940,
    IDENTITY,
    LAST_WITH_GFX940,
    WITH_EMBEDDING_BUG,
)

RECORD = ("history", "repros", "--iree", "installed", "--record")


def test_history_prints_pass_fail_pass_and_records_a_proof(project):
    path = project.borrow("scatter/index_put_rows_1x1_columns_3")
    (project.root / "golden/scatter/index_put_rows_1x1_columns_3.json").unlink()
    span = f"{BEFORE_EMBEDDING_BUG}..{AFTER_EMBEDDING_BUG}"
    ran = project.cli(
        "history", path, "--iree", span, "--iree", LAST_WITH_GFX940, "--target", "cpu", "--record"
    )
    assert ran.code == 0
    assert [line.split()[:2] for line in ran.out.splitlines()[1:4]] == [
        [BEFORE_EMBEDDING_BUG, "pass"],
        [f"{WITH_EMBEDDING_BUG}..{AFTER_EMBEDDING_BUG}", "error"],
        [LAST_WITH_GFX940, "pass"],
    ]
    (row,) = project.cli("list", with_json=True).json["repros"]
    assert (row["proof"], row["numeric"], row["path"]) == ("proven", True, str(path))
    assert row["fails_on"] == [WITH_EMBEDDING_BUG, AFTER_EMBEDDING_BUG]
    assert row["passes_on"] == [BEFORE_EMBEDDING_BUG, LAST_WITH_GFX940]


def test_the_life_of_a_record(project):
    def run_with(line):
        project.add("a", f"// RUN: {line}\n{IDENTITY}")
        ran = project.cli("run", with_json=True)
        return ran, (ran.results[0]["status"], ran.code)

    assert run_with("true")[1] == ("ok", 0)
    assert project.cli(*RECORD).code == 0
    passing = (project.root / "golden/a.json").read_text()
    assert run_with("echo one; false")[1] == ("regressed", 1)
    refused = project.cli(*RECORD)
    assert (refused.code, "--accept" in refused.out) == (1, True)
    assert (project.root / "golden/a.json").read_text() == passing
    assert project.cli(*RECORD, "--accept").code == 0
    assert run_with("echo one; false")[1] == ("known", 0)
    assert project.cli("history", "repros", "--iree", "installed", "--verify").code == 0
    assert run_with("echo two; false")[1] == ("changed", 1)
    assert project.cli("history", "repros", "--iree", "installed", "--verify").code == 1
    assert run_with("iree-opt %s --no-such-pass")[1] == ("stale", 1)
    ran, status = run_with("true")
    assert status == ("fixed", 1)
    advice = re.search(r"record the fix: iree-regress (.*)", ran.out)[1]
    assert project.cli(*advice.split()).code == 0
    assert run_with("true")[1] == ("ok", 0)


def test_skips_give_their_reason(project):
    project.add("a", "// UNSUPPORTED: iree>=3.3 && cpu\n" + IDENTITY)
    ran = project.cli(
        "run",
        "--iree",
        FIRST_WITHOUT_GFX940,
        "--target",
        "cpu",
        "--target",
        "rocm:gfx940",
        with_json=True,
    )
    assert ran.code == 2  # Every job is skipped, so nothing was evaluated.
    assert [(r["status"], r["reason"]) for r in ran.results] == [
        ("skipped", "UNSUPPORTED: iree>=3.3 && cpu"),
        ("skipped", "IREE has gfx940 up to 3.2.0"),
    ]


def test_a_flag_that_only_a_newer_toolchain_knows_is_a_skip_on_the_older(project):
    project.add("a", IDENTITY)
    ran = project.cli(
        "run",
        "--iree",
        LAST_WITH_GFX940,
        "--iree",
        "installed",
        "--target",
        "cpu",
        "--flag=--iree-opt-level=O3",
        with_json=True,
    )
    assert [r["status"] for r in ran.results] == ["skipped", "ok"]


def test_the_printed_command_reproduces_the_failure(project):
    project.add("a b", "func.func @main(%x: tensor<*xf32>) {\n return\n}\n")
    ran = project.cli("run", "--target", "cpu", with_json=True)
    command = re.search(r"reproduce:\n +(.*)", ran.out)[1]
    again = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert ran.results[0]["diagnosis"].splitlines()[0] in again.stderr
    kept = re.search(r"files kept in: (.*)", ran.out)[1]
    assert (project.root / kept / "compile.log").exists()


def test_a_malformed_repro_is_a_fault_and_the_rest_still_run(project):
    project.add("bad", "// BUG: nonsense\n")
    project.add("good", "// RUN: true\n")
    ran = project.cli("run", with_json=True)
    assert (ran.code, [r["repro"] for r in ran.results]) == (2, ["good"])
    assert "bad.mlir:1: BUG" in ran.json["faults"][0]["message"]


@pytest.mark.parametrize(("command", "code"), [("run", 2), ("probe", 128)])
def test_an_empty_file_is_not_blamed_on_the_compiler(project, command, code):
    (project.root / "export.mlir").touch()
    ran = project.cli(command, "export.mlir")
    assert ran.code == code
    assert "export.mlir: the file is empty" in ran.text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--target", "rocm:gfx1"], "the chips of rocm are"),
        (["run", "--iree", "three"], "not a folder, a version"),
        (["run", "--iree", "repros"], "holds no iree-compile"),
        (["run", "--flag=--iree-no-such-flag"], "no toolchain of this run takes"),
        (["run", "--flag=--iree-opt-level=O9"], "no toolchain of this run takes"),
        (["run", "-k", "nothing"], "nothing to evaluate"),
        (["run", "missing.mlir"], "no such file"),
        (["history", "loose.mlir", "--iree", "installed", "--record"], "not in a repros/ folder"),
    ],
)
def test_wrong_use_exits_2(project, arguments, cause):
    project.add("a", IDENTITY)
    project.write("loose.mlir", IDENTITY)
    ran = project.cli(*arguments)
    assert (ran.code, cause in ran.err) == (2, True), ran.text


@pytest.mark.parametrize(
    ("text", "cause"),
    [("<<<<<<< HEAD", "is not a record"), (json.dumps({"format": 99}), "newer iree-regress")],
)
def test_a_record_that_cannot_be_read_is_never_overwritten(project, text, cause):
    project.add("a", "// RUN: true\n")
    record = project.write("golden/a.json", text)
    ran = project.cli(*RECORD)
    assert (ran.code, cause in ran.err, record.read_text()) == (2, True, text)


def test_doctor_tries_the_targets(project):
    ran = project.cli("doctor", "--target", "cpu")
    assert (ran.code, "runs right on local-task" in ran.out) == (0, True)
