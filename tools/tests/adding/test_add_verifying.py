"""From a report to a recorded repro, on real releases."""

import json
from datetime import date

import pytest
from reports import EMBEDDING, NOT_LOWERED, UNKNOWN_OP, add, bug_form, corpus_files, fenced

from iree_regress.adding import search, search_order
from iree_regress.toolchain.selection import select_toolchain
from iree_regress.toolchain.toolchain import Toolchain
from iree_regress.toolchain.versions import Version
from support import AFTER_EMBEDDING_BUG, BEFORE_EMBEDDING_BUG, DOUBLE, IDENTITY, WITH_EMBEDDING_BUG

TOO_LARGE = "/home/ada/m.mlir:6:11: error: 'func.func' op exceeded stack allocation limit of 32768 bytes for function. Got 999424 bytes"


def directives(project, name):
    lines = (project.root / "repros" / f"{name}.mlir").read_text().splitlines()
    return [line[3:] for line in lines[1:] if line.startswith("// ")]


def test_a_report_becomes_a_proven_repro_with_a_generated_reference(project):
    pytest.importorskip("torch")
    command = "$ iree-compile m.mlir \\\n --iree-hal-target-backends=llvm-cpu --iree-opt-const-eval=false -o m.vmfb"
    report = f"This one is fine:\n{fenced(IDENTITY)}{bug_form(EMBEDDING, TOO_LARGE, command, WITH_EMBEDDING_BUG)}"
    options = [
        "--issue",
        "https://example.org/1",
        "--target",
        "cpu",
        "--json",
        project.root / "out.json",
    ]
    swept = f"{BEFORE_EMBEDDING_BUG}..{AFTER_EMBEDDING_BUG}"
    ran = add(project, project.write("lookup.md", report), *options, iree=swept)
    assert ran.code == 0, ran.text
    assert ran.out.endswith(
        f"verdict: fixed between {WITH_EMBEDDING_BUG} and {AFTER_EMBEDDING_BUG}\n"
    )
    assert directives(project, "reported/lookup") == [
        "ISSUE: https://example.org/1",
        "BUG: error: 'func.func' op exceeded stack allocation limit of {{-?[0-9]+}} bytes for function. Got {{-?[0-9]+}} bytes",
    ]
    results = json.loads((project.root / "out.json").read_text())["results"]
    assert [(r["outcome"], r["ran"]) for r in results] == [
        ("pass", True),
        ("error", False),
        ("pass", True),
    ]
    assert "lint says" not in ran.out
    assert project.cli("list", with_json=True).json["repros"][0]["proof"] == "proven"


def test_an_open_bug_is_compile_only_with_the_reason_and_is_never_overwritten(project):
    report = project.write("shuffle.md", bug_form(UNKNOWN_OP, NOT_LOWERED))
    ran = add(project, report)
    assert ran.code == 0 and "verdict: still open on" in ran.out and "It is compile-only" in ran.out
    before = {name: (project.root / name).read_bytes() for name in corpus_files(project)}
    again, renamed = add(project, report), add(project, report, "--name", "other")
    assert again.code == 2 and "never overwritten" in again.err
    assert renamed.code == 2 and "same program as reported/shuffle" in renamed.err
    assert {name: (project.root / name).read_bytes() for name in corpus_files(project)} == before


@pytest.mark.slow
def test_a_flag_that_the_failure_needs_is_kept(project):
    command = (
        "iree-compile --iree-input-type=none --iree-opt-const-eval=false --iree-no-such-flag m.mlir"
    )
    ran = add(
        project,
        "-",
        "--name",
        "a",
        "--target",
        "cpu",
        stdin=bug_form(EMBEDDING, "", command) + "It fails to compile.",
        iree=AFTER_EMBEDDING_BUG,
    )
    assert ran.code == 0 and "check that this is its bug" in ran.out
    assert directives(project, "a")[1:] == ["FLAGS: --iree-input-type=none"]


def test_an_iree_opt_command_becomes_a_run_line(project):
    command = "iree-opt m.mlir --pass-pipeline='builtin.module(torch-to-iree)'"
    assert (
        add(project, "-", "--name", "a", stdin=bug_form(UNKNOWN_OP, NOT_LOWERED, command)).code == 0
    )
    bug, run = directives(project, "a")
    assert bug == "BUG: check: failed to legalize operation 'torch.operator'"
    assert run.startswith("RUN: iree-opt %s -o %t '--pass-pipeline=")


def test_another_failure_is_not_the_reported_one(project):
    ran = add(project, "-", stdin=bug_form(UNKNOWN_OP, TOO_LARGE))
    assert ran.code == 1 and not corpus_files(project)
    assert "does not reproduce" in ran.out and "error: failed to legalize operation" in ran.out


def test_far_from_the_report_a_failure_with_no_message_is_another_bug(project):
    options = ["--error", "error", "--target", "cpu", "--version", "3.3.0", "--compile-only"]
    others = [
        option
        for version in ("3.2.0", "3.3.0", AFTER_EMBEDDING_BUG)
        for option in ("--iree", version)
    ]
    ran = add(project, "-", *options, *others, stdin=EMBEDDING, iree=WITH_EMBEDDING_BUG)
    assert ran.code == 1 and "3.2.0..3.3.0: pass" in ran.out and not corpus_files(project)


def test_wrong_values_in_another_dialect_ask_for_a_reference(project):
    ran = add(project, "-", stdin=f"The result is wrong.\n{fenced(IDENTITY)}")
    assert ran.code == 1 and "--reference FILE" in ran.out and not corpus_files(project)


def test_a_module_that_never_returns_is_called_with_no_reference(project):
    program = """\
func.func @spin(%x: tensor<4xf32>) -> tensor<4xf32> {
  cf.br ^again
^again:
  %yes = util.unfoldable_constant true
  cf.cond_br %yes, ^again, ^done
^done:
  return %x : tensor<4xf32>
}
"""
    report = f"It never finishes.\n{fenced(program)}"
    ran = add(project, "-", "--name", "a", "--target", "cpu", "--timeout", "2", stdin=report)
    assert ran.code == 0, ran.text
    assert directives(project, "a") == [
        "BUG: hang: RUN 1 timed out",
        "TIMEOUT: 2",
        "RUN(cpu): iree-run-module --module=%vmfb --device=local-task --function=spin --input=4xf32=1",
    ]


def test_a_module_that_refuses_the_made_up_inputs_has_not_failed(project):
    program = IDENTITY.replace(
        "  return", '  %no = util.unfoldable_constant false\n  cf.assert %no, "unfit"\n  return'
    )
    report = f"It hangs, or is not supported.\n{fenced(program)}"
    ran = add(project, "-", "--target", "cpu", stdin=report)
    assert (
        ran.code == 1
        and "(called with made-up inputs)" in ran.out
        and "check: RUN 1 failed" in ran.out
    )


def test_the_nightlies_of_a_day_are_the_last_before_it_and_the_next(monkeypatch):
    names = ["3.3.0rc20250301", "3.3.0rc20250309", "3.3.0rc20250310", "3.3.0rc20250312"]
    monkeypatch.setattr(search_order.index, "nightlies", lambda dated: [*map(Version.parse, names)])
    around = search_order.nightlies_around(date(2025, 3, 11))
    assert [toolchain.version.name for toolchain in around] == names[2:]


def test_a_bug_that_no_release_has_is_looked_for_on_the_nightlies_of_its_day(project, monkeypatch):
    monkeypatch.setattr(search_order, "select_toolchains", lambda _: [Toolchain.installed()])
    report = f"ada opened on May 3, 2024\n{bug_form(EMBEDDING, TOO_LARGE)}"
    options = ["-", "--name", "a", "--target", "cpu", "--compile-only"]
    ran = add(project, *options, stdin=report, iree=None)
    assert ran.code == 1 and "not available: the nightlies of 2024-05-03" in ran.out

    stand_in = [select_toolchain(WITH_EMBEDDING_BUG)]
    monkeypatch.setattr(search, "nightlies_around", lambda _: stand_in)
    ran = add(project, *options, stdin=report, iree=None)
    assert ran.code == 0 and f"verdict: fixed between {WITH_EMBEDDING_BUG} and" in ran.out


def test_a_program_that_passes_is_only_kept_as_a_guard(project):
    source = project.write("same.mlir", IDENTITY)
    assert add(project, source, "--target", "cpu").code == 1 and not corpus_files(project)
    ran = add(project, source, "--target", "cpu", "--guard")
    assert ran.code == 0 and ran.out.endswith("so it is a guard\n")


def test_the_program_is_reduced_before_it_is_recorded(project):
    padding = "  %a = torch.aten.neg %x : !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>\n"
    program = UNKNOWN_OP.replace("  %y", f"{padding}  %y").replace("(%x) :", "(%a) :")
    ran = add(
        project,
        "-",
        "--name",
        "a",
        "--target",
        "cpu",
        "--reduce",
        stdin=bug_form(program, NOT_LOWERED),
    )
    text = (project.root / "repros/a.mlir").read_text()
    assert ran.code == 0 and "onnx.Shuffle" in text and "aten.neg" not in text


def test_a_command_for_which_there_is_no_target_is_run_as_written(project):
    error = "<stdin>:1:1: error: missing GPU target in #hal.executable.target"
    command = "iree-compile m.mlir --iree-hal-target-device=cuda --iree-cuda-target=sm_1"
    ran = add(project, "-", "--name", "a", stdin=bug_form(DOUBLE, error, command), iree="3.3.0")
    assert ran.code == 0, ran.text
    assert directives(project, "a") == [
        "BUG: check: missing GPU target in",
        "RUN: iree-compile %s -o %t --iree-hal-target-device=cuda --iree-cuda-target=sm_1",
    ]
