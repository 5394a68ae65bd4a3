"""RUN lines, with both FileChecks."""

import subprocess

import pytest

from iree_regress.evaluation.filecheck import find_filecheck
from iree_regress.system.faults import Fault
from support import IDENTITY, WITH_EMBEDDING_BUG, result_of


@pytest.fixture(params=["llvm", "python"])
def either_filecheck(request, monkeypatch):
    if request.param == "python":
        monkeypatch.setenv("IREE_REGRESS_FILECHECK", "python")
    elif not find_filecheck().is_llvm:
        pytest.skip("LLVM's FileCheck is not installed")


def test_a_failing_check_reads_the_same_with_either_filecheck(project, either_filecheck):
    head = "// RUN: FileCheck %s --input-file=%{ir:abi}\n// CHECK: iree.abi.stub\n"
    assert result_of(project.add("good", head + IDENTITY)).outcome == "pass"
    result = result_of(project.add("bad", head + "// CHECK: arith.mulf\n" + IDENTITY))
    assert result.outcome == "check"
    assert result.diagnosis.startswith("RUN 1 failed: CHECK: arith.mulf\n")


@pytest.mark.parametrize(
    ("lines", "outcome", "failing"),
    [
        (["false | cat"], "check", ("RUN 1",)),
        (["not false", "not true"], "check", ("RUN 2",)),
        (["not --crash false"], "check", ("RUN 1",)),
        (["word=kept", 'test "$word" = kept'], "pass", ()),
        (["echo one \\", "two | grep -q 'one two'"], "pass", ()),
        (["test 100%% = '100%'"], "pass", ()),
        (["false", "false"], "check", ("RUN 1",)),
        (["test -s %vmfb", "false", "false"], "check", ("RUN 2", "RUN 3")),
        (["%compile %s --compile-to=abi | grep iree.abi.stub"], "pass", ()),
        (["%python -c 'import sys; sys.exit(3)'"], "check", ("RUN 1",)),
        (["iree-opt %s --no-such-pass"], "unsupported", ()),
        (["iree-opt %s --no-such-pass", "test ! -s %vmfb"], "check", ("RUN 2",)),
    ],
    ids=str,
)
def test_lines(project, lines, outcome, failing):
    result = result_of(project.add("a", "".join(f"// RUN: {line}\n" for line in lines) + IDENTITY))
    assert (result.outcome, result.failing) == (outcome, failing), result.diagnosis


def test_a_plain_lit_test_runs_once_and_is_not_compiled(project):
    project.add("plain", "// RUN: echo run >> %S/count.txt\nnot a program\n")
    ran = project.cli("run", with_json=True)
    assert [(r["target"], r["status"]) for r in ran.results] == [("none", "ok")]
    assert (project.root / "repros/count.txt").read_text() == "run\n"


def test_another_iree_on_the_path_never_stands_in(project):
    result = result_of(
        project.add("a", "// RUN: iree-opt %s\n" + IDENTITY), iree=WITH_EMBEDDING_BUG
    )
    assert (result.outcome, result.diagnosis) == (
        "unsupported",
        "RUN 1 failed: this toolchain has no iree-opt",
    )


def test_a_line_that_sleeps_is_a_hang(project):
    assert result_of(project.add("a", "// TIMEOUT: 0.2\n// RUN: sleep 60\n")).outcome == "hang"


def test_a_path_stays_text_in_any_quotes(project):
    lines = ["test -f %s", 'test -f "%s"', "test -f '%s'", 'test "$(cat %s | wc -l)" -gt 0']
    name = 'it\'s a "$(touch hit)" `touch hit`/a b'
    result = result_of(project.add(name, "".join(f"// RUN: {line}\n" for line in lines)))
    assert result.outcome == "pass", result.diagnosis


def test_a_file_as_windows_saves_it_gives_the_same_result(project, either_filecheck):
    text = (
        "// Größe\n// RUN: iree-opt %s | FileCheck %s  \n// CHECK: func.func @main\n// LIMIT:\tdispatches <= 0\n"
        + IDENTITY
    )
    path = project.add("saved", "")
    path.write_bytes(
        text.replace("  return", "\N{NO-BREAK SPACE} return")
        .replace("\n", "\r\n")
        .encode("utf-8-sig")
    )
    result = result_of(path)
    assert (result.outcome, result.metrics["dispatches"]) == ("pass", 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("RUN: no-such-program | cat", "no program named no-such-program"),
        ("RUN: not no-such-program", "no program named no-such-program"),
        (
            "RUN: not FileCheck %s --implicit-check-not=x < %s",
            "not support the option --implicit-check-not=x: install LLVM's",
        ),
        ("INPUT: true", "INPUT printed nothing"),
        ("INPUT: cat %s; false", "INPUT exited with 1"),
        ("INPUT: cat %S/missing.mlir | iree-opt", "INPUT exited with 1"),
    ],
)
def test_faults(project, monkeypatch, line, cause):
    monkeypatch.setenv("IREE_REGRESS_FILECHECK", "python")
    with pytest.raises(Fault, match=cause):
        result_of(project.add("a", f"// {line}\n{IDENTITY}"))


def test_another_programs_error_is_not_taken_for_a_failing_check(project):
    head = "// RUN: echo 'other.mlir:2:5: error: refused' >&2; false\n// a comment\n"
    result = result_of(project.add("a", head + IDENTITY))
    assert result.diagnosis.startswith("RUN 1 failed: error: refused")


@pytest.mark.parametrize("line", ["test -s %s && exit 0", "exec true", "set -n"])
def test_a_line_that_ends_the_shell_hides_no_other(project, line):
    with pytest.raises(Fault, match="ends the shell"):
        result_of(project.add("a", f"// RUN: {line}\n// RUN: false\n"))


def test_an_expected_failure_that_ends_the_shell_hides_no_other(project):
    head = "// EXPECT: check: RUN 1\n// RUN: set -e; false; true\n// RUN: false\n"
    assert result_of(project.add("a", head + IDENTITY)).failing == ("RUN 2",)


@pytest.mark.parametrize(
    ("wanted", "program", "outcome"),
    [
        ("is not allowed", "func.func private @f()", "check"),
        ("no such option", "func.func private @f()", "check"),
        ("other words", "func.func @f() -> i32 { return }", "check"),
        ("has 0 operands", "func.func @f() -> i32 { return }", "pass"),
        ("is not allowed", "no.such_op", "unsupported"),
    ],
)
def test_an_expected_error(project, wanted, program, outcome):
    head = f"// RUN: iree-opt --verify-diagnostics %s\n// expected-error @+1 {{{{{wanted}}}}}\n"
    assert result_of(project.add("a", f"{head}{program}\n")).outcome == outcome


@pytest.mark.parametrize(("name", "outcome"), [("IREE", "check"), ("Other", "pass")])
def test_irees_own_tests_scope_their_variables(project, either_filecheck, name, outcome):
    project.write("tree/lit.cfg.py", f'config.name = "{name}"\n')
    checks = "// CHECK: [[X:a]]\n// CHECK-LABEL: f\n// CHECK: [[X]]\n"
    path = project.write("tree/test/a.mlir", f"// RUN: echo a f a | FileCheck %s\n{checks}")
    assert result_of(path).outcome == outcome


@pytest.mark.parametrize(
    "lines",
    [
        ["test -f %S/mended | cat"],
        ["not test ! -f %S/mended"],
        ["not --crash sh -c 'test -f %S/mended && kill -ABRT $$'"],
        ["cd %S # a comment", "name=mended", "test -f $name"],
        ["ls %S|FileCheck %s --check-prefix=LS && iree-opt %s|grep -qv iree-opt"],
    ],
    ids=str,
)
def test_a_printed_line_fails_where_the_line_does(project, either_filecheck, lines):
    checks = "// LS: mended\n" * ("FileCheck" in lines[0])
    result = result_of(project.add("a", "".join(f"// RUN: {line}\n" for line in lines) + checks))
    paste = ["env", "-i", "PATH=/usr/bin:/bin", "sh", "-c", result.failures[0].command]
    assert subprocess.run(paste, cwd=project.root).returncode == 1
    project.write("repros/mended", "")
    assert subprocess.run(paste, cwd=project.root).returncode == 0
