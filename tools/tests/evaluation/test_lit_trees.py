"""Folders of plain lit tests, laid out as IREE's are."""

from support import DOUBLE, IDENTITY


def statuses_in(project, *paths):
    ran = project.cli("run", *paths, with_json=True)
    return {result["path"].rpartition("/")[2]: result["status"] for result in ran.results}


def test_each_of_lits_verdicts_has_its_status(project):
    project.write("tree/lit.cfg.py", "raise SystemExit('this file is not to be read')\n")
    check = "// RUN: iree-opt --split-input-file %s \\\n// RUN:   | FileCheck %s\n// CHECK: addf\n"
    files = {
        "pass.mlir": (check + DOUBLE, "ok"),
        "fail.mlir": (check + IDENTITY, "regressed"),
        "xfail.mlir": ("// XFAIL: *\n" + check + IDENTITY, "known"),
        "xpass.mlir": ("// XFAIL: *\n" + check + DOUBLE, "fixed"),
        "unsupported.mlir": ("// UNSUPPORTED: true\n" + check + IDENTITY, "skipped"),
        "unknown_pass.mlir": ("// RUN: iree-opt --no-such-pass %s\n", "stale"),
        "no_run_line.mlir": ("not a program\n", "skipped"),
    }
    for name, (text, _) in files.items():
        project.write(f"tree/test/{name}", text)
    assert statuses_in(project, "tree/test") == {
        name: status for name, (_, status) in files.items()
    }


def test_a_file_that_a_test_reads_is_a_repro_only_when_it_is_named(project):
    project.write("test/reader.mlir", "// RUN: grep -q addf %p/spec.mlir\n")
    project.write("test/spec.mlir", DOUBLE)
    assert statuses_in(project, "test") == {"reader.mlir": "ok", "spec.mlir": "skipped"}
    assert statuses_in(project, "test/spec.mlir", "--target", "cpu") == {"spec.mlir": "ok"}
