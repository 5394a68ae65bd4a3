"""A report's own call and answer, a script that calls an exporter, and a file's own directives."""

import json
import runpy

import pytest
from reports import EMBEDDING, NOT_LOWERED, UNKNOWN_OP, add, corpus_files, fenced, guesses_of

from iree_regress.adding.calls import fitted_call, stated_reference
from iree_regress.adding.report.calls import find_answers, find_calls
from iree_regress.adding.scripts import model_of_script
from iree_regress.adding.sources.material import ReportText
from support import AFTER_EMBEDDING_BUG, DOUBLE, IDENTITY, WITH_EMBEDDING_BUG, reference

RUN = 'iree-run-module --module=m.vmfb --input="4xf32=1 2 3 4"'
GATE = """\
import torch
{imports}
class Gate(torch.nn.Module):
    def forward(self, x, y):
        return x.sigmoid() * y
x, y = torch.ones(2), torch.zeros(2)
if __name__ == "__main__":
    {call}
    raise SystemExit("the script went on")
"""


def call_of(report, head="@main(%x: tensor<4xf32>) -> tensor<4xf32>"):
    texts = [ReportText("the description", report)]
    program = f"func.func {head} {{\n  return\n}}"
    return fitted_call(program, "", find_calls(texts), find_answers(texts))


def written(project, name="a"):
    return (project.root / f"repros/{name}.mlir").read_text()


def outcomes(project, name="a"):
    entries = json.loads((project.root / f"golden/{name}.json").read_text())["entries"]
    return {release: entry["outcome"] for entry in entries for release in entry["iree"]}


@pytest.mark.parametrize(
    ("head", "line", "flags"),
    [
        ("@f(%n: i32, %x: tensor<2xf32>)", "--input=3 --input=2xf32=1.5", ["3", "2xf32=1.5"]),
        ("@f(%x: tensor<2x2xi8>)", "--function_input='2x2xi8=[1 2][3,4]'", ["2x2xi8=1 2 3 4"]),
        ("@f(%x: tensor<?xf16>, %y: f32)", "--input=3xf16 --input=f32=2", ["3xf16=0", "2"]),
    ],
)
def test_a_call_has_the_reports_inputs(head, line, flags):
    call = call_of(f"iree-run-module --device=local-sync --function=f {line}", head)
    inputs = (f"--input={flag}" for flag in flags)
    assert call.flags == ("--device=local-sync", "--function=f", *inputs) and not call.is_made_up


def test_a_call_through_the_python_bindings_is_read_and_not_run():
    script = """\
import numpy as np
rows = np.arange(4, dtype=np.int32).reshape(2, 2)
ctx.modules.module["f"](rows, np.full((3,), -1.5), np.array([[1], [2]]).astype(np.int8))
"""
    head = "@f(%a: tensor<2x2xi32>, %b: tensor<?xf32>, %c: tensor<2x1xi8>)"
    inputs = ("--input=2x2xi32=0 1 2 3", "--input=3xf32=-1.5", "--input=2x1xi8=1 2")
    assert call_of(fenced(script, "python"), head).flags[2:] == inputs
    assert call_of(fenced(script.replace("arange(4", "load('a'"), "python"), head).is_made_up


@pytest.mark.parametrize("line", ["", "--input=@a.npy", "--input=3xi64=1", "--input='$(touch x)'"])
def test_inputs_that_are_not_there_or_do_not_fit_are_made_up(line):
    head = "@f(%a: !torch.vtensor<[?,2],si64>, %b: tensor<bf16>)"
    call = call_of(f"iree-run-module --module=m.vmfb {line} --input=bf16=2", head)
    assert call.is_made_up and call.flags[2:] == ("--input=4x2xi64=0", "--input=bf16=1")


@pytest.mark.parametrize("head", ["@f(%a: !hal.buffer_view)", '@"f; touch x"()'])
def test_a_call_takes_plain_values_and_a_plain_name(head):
    assert call_of("", head) is None


@pytest.mark.parametrize(
    ("words", "numbers"),
    [
        (' --expected_output="4xf32=2,4,6,8"', "2 4 6 8"),
        ("\nIt gives `4xf32=0 0 0 0`. The result should be `[2, 4, 6, 8]`.", "2 4 6 8"),
        (
            "\n**Expected output:**\n```text\nEXEC @main\nresult[0]: hal.buffer_view\n4xf32=2 4 6 8\n```",
            "2 4 6 8",
        ),
        ("\nI get [0 0 0 0] instead of tensor([2., nan, -6e1, 8.5])", "2. nan -6e1 8.5"),
        ("\nThe shape should be [2, 2].", None),
        ("\nExpected: [2, 4, ..., 8]", None),
    ],
)
def test_the_right_answer_is_read_where_it_is_whole_and_fits(words, numbers):
    expected = [" ".join(value.numbers) for value in call_of(RUN + words).expected]
    assert expected == ([numbers] if numbers else [])


def test_a_rounded_answer_gets_a_tolerance_for_its_digits(tmp_path):
    torch = pytest.importorskip("torch")
    call = call_of(f"{RUN}\nExpected: [0.33, 0.67, 1, -inf]")
    (tmp_path / "a.py").write_text(stated_reference(call, "From a report.").text)
    defined = runpy.run_path(str(tmp_path / "a.py"))
    assert defined["inputs"]()[0].tolist() == [1, 2, 3, 4]
    assert torch.equal(defined["reference"]()[0], torch.tensor([0.33, 0.67, 1, -torch.inf]))
    assert 0.005 < defined["TOLERANCE"][1] < 0.01


@pytest.mark.slow
def test_a_stated_answer_becomes_the_reference_in_any_dialect(project):
    pytest.importorskip("torch")
    options = ["-", "--name", "a", "--target", "cpu"]
    ran = add(project, *options, stdin=f"{fenced(DOUBLE)}{RUN}\nIt should be [2, 4, 6, 8].")
    assert ran.code == 1 and "pass: has the right values" in ran.out
    ran = add(project, *options, stdin=f"{fenced(DOUBLE)}{RUN} --expected_output=4xf32=2,4,6,9")
    assert ran.code == 0 and "// BUG: wrong: result 0" in written(project)
    assert "[2.0, 4.0, 6.0, 9.0]" in (project.root / "repros/a.py").read_text()


@pytest.mark.slow
def test_a_report_that_is_not_understood_is_called_with_its_own_inputs(project):
    program = """\
func.func @spin(%n: i32) {
  %three = arith.constant 3 : i32
  %stays = arith.cmpi eq, %n, %three : i32
  cf.br ^again
^again:
  %yes = util.optimization_barrier %stays : i1
  cf.cond_br %yes, ^again, ^done
^done:
  return
}
"""
    options = ["-", "--name", "a", "--target", "cpu", "--timeout", "3"]
    ran = add(project, *options, stdin=f"Look at this.\n{fenced(program)}")
    assert ran.code == 1 and "Not tried:" in ran.out and "the reporter's own inputs" in ran.out
    report = f"Look at this.\n{fenced(program)}iree-run-module --function=spin --input=3"
    assert add(project, *options, stdin=report).code == 0
    assert "BUG: hang: RUN 1" in written(project) and "--input=3" in written(project)


def test_an_old_assertion_does_not_take_an_error_of_another_time(project):
    log = 'iree-compile: A.h:5: Assertion `func && "embedding"\' failed.'
    report = f"Filed 2023-08-20\n{fenced(EMBEDDING)}{fenced(log)}"
    ran = add(
        project, "-", "--target", "cpu", "--compile-only", stdin=report, iree=WITH_EMBEDDING_BUG
    )
    assert ran.code == 1 and "exceeded stack allocation" in ran.out and not corpus_files(project)


def test_each_named_release_is_tried_and_a_doubtful_failure_is_listed(project):
    report = f"It fails to compile.\n{fenced(EMBEDDING)}\nWith IREE 3.3.0"
    options = ["-", "--name", "a", "--target", "cpu", "--compile-only", "--iree", "3.2.0..3.3.0"]
    options += ["--iree", AFTER_EMBEDDING_BUG]
    ran = add(project, *options, stdin=report, iree=WITH_EMBEDDING_BUG)
    assert ran.code == 1 and f"The error on {WITH_EMBEDDING_BUG} may be another bug" in ran.out
    ran = add(
        project, *options, "--version", WITH_EMBEDDING_BUG, stdin=report, iree=WITH_EMBEDDING_BUG
    )
    assert ran.code == 0 and outcomes(project)[WITH_EMBEDDING_BUG] == "error"


@pytest.mark.parametrize(
    ("imports", "call"),
    [
        ("from iree.turbine import aot", "aot.export(Gate(), x, y).compile(save_to='a.vmfb')"),
        ("import shark_turbine.aot as aot", "aot.export(Gate(), args=(x,), kwargs={'y': y})"),
        ("from iree.turbine.aot import *", "export(torch.export.export(Gate(), (x, y)))"),
        ("from torch_mlir import fx", "fx.export_and_import(Gate(), x, y, output_type='torch')"),
        ("import torch_mlir", "torch_mlir.compile(Gate(), [x, y], torch_mlir.OutputType.TORCH)"),
    ],
)
def test_a_script_gives_the_module_and_arguments_of_its_export(tmp_path, imports, call):
    pytest.importorskip("torch")
    (tmp_path / "script.py").write_text(GATE.format(imports=imports, call=call))
    (tmp_path / "model.py").write_text(model_of_script("script.py"))
    defined = runpy.run_path(str(tmp_path / "model.py"))
    assert type(defined["reference"]).__name__ == "Gate"
    arguments, keywords = defined["inputs"]()
    assert [tensor.tolist() for tensor in (*arguments, *keywords.values())] == [[1, 1], [0, 0]]


def test_a_reports_script_is_run_only_with_trust(project):
    pytest.importorskip("torch")
    script = GATE.format(imports="from iree.turbine import aot", call="aot.export(Gate(), x, y)")
    options, report = ["-", "--name", "a", "--target", "cpu"], fenced(script, "python")
    ran = add(project, *options, stdin=report)
    assert ran.code == 1 and "repeat the command with --trust" in ran.out
    ran = add(project, *options, "--trust", stdin=report)
    assert ran.code == 0 and "torch.aten.sigmoid" in written(project), ran.text


@pytest.mark.slow
def test_the_reference_beside_a_file_is_used_with_the_data_that_it_opens(project):
    pytest.importorskip("torch")
    body = "return x * float(open(__file__.rpartition('/')[0] + '/small.txt').read())"
    project.write("out/small.py", reference(body))
    project.write("out/small.txt", "3")
    source = project.write("out/small.mlir", f"// Doubles.\n//\n// BUG: wrong: result 0\n{DOUBLE}")
    ran = add(project, source, "--name", "a", "--target", "cpu")
    assert ran.code == 0 and written(project) == source.read_text(), ran.text
    assert {"repros/a.py", "repros/small.txt"} <= set(corpus_files(project))


def test_a_files_own_lines_are_kept_or_named(project):
    lines = (
        "// LIMIT: dispatches <= 0\n// RUN: FileCheck %s < %{ir:flow}\n// CHECK: flow.dispatch\n"
    )
    source = project.write("mine.mlir", lines + DOUBLE)
    ran = add(project, source, "--name", "a", "--target", "cpu")
    assert ran.code == 0 and "RUN at line 2: --trust keeps it" in ran.out and "1 CHECK" in ran.out
    assert "BUG: check: dispatches" in written(project) and "RUN" not in written(project)
    source.write_text(lines + DOUBLE.replace("addf", "mulf"))
    ran = add(project, source, "--name", "b", "--target", "cpu", "--trust")
    assert ran.code == 0 and lines in written(project, "b"), ran.text


def test_a_flag_of_a_files_own_needs_trust_if_it_names_a_file(tmp_path):
    lines = f"// FLAGS: --iree-opt-level=O2\n// FLAGS: --iree-load-plugin=a.so\n// {NOT_LOWERED}\n"
    (tmp_path / "a.mlir").write_text(lines + UNKNOWN_OP)
    guesses = guesses_of(tmp_path / "a.mlir", tmp_path)
    assert [line.value for line in guesses.own.header.directives] == ["--iree-opt-level=O2"]
    assert guesses.own.left_out == ["FLAGS at line 2: --trust keeps it"]
    assert guesses.failure.messages and not guesses.commands[0].flags


def test_only_the_repros_that_may_be_twins_are_loaded(project, monkeypatch):
    from iree_regress.adding.corpus_checks import check_is_new
    from iree_regress.repro.repro import Repro

    for size in range(5, 25):
        project.add(f"a/{size}", IDENTITY.replace("4x", f"{size}x"))
    project.add("a/more", IDENTITY + DOUBLE)
    new, loaded, load = Repro.load(project.write("new.mlir", IDENTITY)), [], Repro.load
    monkeypatch.setattr(
        Repro, "load", lambda path, *rest: loaded.append(path.name) or load(path, *rest)
    )
    check_is_new(new, project.root)
    assert loaded == ["more.mlir"]
