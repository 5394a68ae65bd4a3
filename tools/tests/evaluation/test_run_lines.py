"""RUN lines, with both FileChecks."""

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
