"""Every outcome, from the real compiler."""

import pytest

from iree_regress.toolchain.toolchain import Toolchain
from support import (
    BEFORE_EMBEDDING_BUG,
    DOUBLE,
    FIRST_WITHOUT_GFX940,
    IDENTITY,
    LAST_WITH_GFX940,
    WITH_EMBEDDING_BUG,
    result_of,
    wrapper,
)

CRASHES = """\
func.func @main(%a: !torch.vtensor<[7,7],si8>) -> !torch.vtensor<[7,7],si8> {
  %y = torch.aten.mm %a, %a : !torch.vtensor<[7,7],si8>, !torch.vtensor<[7,7],si8> -> !torch.vtensor<[7,7],si8>
  return %y : !torch.vtensor<[7,7],si8>
}
"""
REJECTED = "func.func @main(%x: tensor<*xf32>) -> tensor<*xf32> {\n  return %x : tensor<*xf32>\n}\n"
UNKNOWN_OP = "func.func @main() {\n  arith.no_such_op\n  return\n}\n"
UNLOADABLE = """\
util.global private @weights = #flow.parameter.named<"model"::"weights"> : tensor<4xf32>
func.func @main() -> tensor<4xf32> {
  %weights = util.global.load @weights : tensor<4xf32>
  return %weights : tensor<4xf32>
}
"""


@pytest.mark.parametrize(
    ("text", "outcome", "reproduced", "cause"),
    [
        (IDENTITY, "pass", False, ""),
        (CRASHES, "crash", True, "crashed in pass ConvertTorchToLinalg"),
        (REJECTED, "error", True, "failing pass: WrapEntryPointsPass"),
        (UNKNOWN_OP, "unsupported", False, "arith.no_such_op"),
        (
            "// FLAGS: --iree-no-such-flag\n" + IDENTITY,
            "unsupported",
            False,
            "Unknown command line",
        ),
        # The compiler reports this one and then exits 0.
        (
            "// FLAGS: --iree-preprocessing-pass-pipeline=builtin.module(nope)\n" + IDENTITY,
            "unsupported",
            False,
            "nope",
        ),
        ("// BUG: run-error: parameter\n" + UNLOADABLE, "run-error", True, "parameter"),
        ("// BUG: crash: ConvertTorchTo{{[A-Z]}}inalg\n" + CRASHES, "crash", True, ""),
        ("// BUG: crash: SomeOtherPass\n" + CRASHES, "crash", False, ""),
        ("// BUG: error: ConvertTorchToLinalg\n" + CRASHES, "crash", False, ""),
        # Neither the echoed source nor the file's name is a message.
        ("// BUG: error: func.func @main(%x\n" + REJECTED, "error", False, ""),
        ("// BUG: error: sample.mlir\n" + REJECTED, "error", False, ""),
        ("// BUG: error: no_such_op\n" + UNKNOWN_OP, "error", True, ""),
        ("// BUG: error\n" + UNKNOWN_OP, "unsupported", False, ""),
        ("// BUG(rocm): error: unranked\n" + REJECTED, "error", False, ""),
        ("// EXPECT: error: unranked\n" + REJECTED, "pass", False, "as expected"),
        ("// EXPECT: error: no_such_op\n" + UNKNOWN_OP, "pass", False, ""),
        ("// EXPECT: error: unranked\n" + IDENTITY, "check", True, "should have failed"),
        ("// EXPECT: error: unranked\n" + CRASHES, "crash", True, ""),
        ("// LIMIT: dispatches <= 1\n" + DOUBLE, "pass", False, ""),
        ("// LIMIT: dispatches <= 0\n" + DOUBLE, "check", True, "uses 1 dispatches"),
        ("// LIMIT: shared-memory <= 1MiB\n" + IDENTITY, "check", True, "cannot be measured"),
        ("// INPUT: sed s/arith.no_such_op// %s\n" + UNKNOWN_OP, "pass", False, ""),
        (
            "// INPUT: %compile %s --compile-to=flow | cat\n" + CRASHES,
            "crash",
            True,
            "iree-compile crashed",
        ),
        ("// INPUT: iree-opt %s\n" + UNKNOWN_OP, "unsupported", False, ""),
        ("// INPUT: iree-compile %s --compile-to=abi\n" + REJECTED, "error", True, "unranked"),
    ],
    ids=lambda value: value.splitlines()[0][:50] if isinstance(value, str) and value else None,
)
def test_outcome(project, text, outcome, reproduced, cause):
    result = result_of(project.add("sample", text))
    assert (result.outcome, result.reproduced) == (outcome, reproduced), result.diagnosis
    assert cause in result.diagnosis


def test_a_hang_names_its_pass_and_is_not_cached(project):
    path = project.borrow("gather/embedding_llama_vocabulary", golden=False)
    path.write_text(path.read_text().replace("TIMEOUT: 20", "TIMEOUT: 2"))
    first, second = (result_of(path, iree=WITH_EMBEDDING_BUG) for _ in range(2))
    assert (first.outcome, first.reproduced, second.cached) == ("hang", True, False)
    assert "timed out after 2 s in pass " in first.diagnosis


def test_a_hang_is_cached_if_a_bug_line_names_its_pass(project):
    path = project.borrow("reduction/softmax_of_scalar_hangs", golden=False)
    path.write_text(path.read_text().replace("TIMEOUT: 4", "TIMEOUT: 1.5"))
    first, second = (result_of(path) for _ in range(2))
    assert (first.outcome, second.reproduced, second.cached) == ("hang", True, True)


def test_the_verdict_does_not_rest_on_a_symbolizer(project, tmp_path):
    project.add("crashes", CRASHES)
    bare = tmp_path / "no-programs"
    bare.mkdir()
    runs = [
        project.cli("run", "--target", "cpu", "--no-cache", env=env, with_json=True).results[0]
        for env in ({}, {"PATH": str(bare)})
    ]
    assert runs[0]["diagnosis"] == runs[1]["diagnosis"]
    assert "ConvertTorchToLinalg" in runs[0]["diagnosis"]
    assert "0x" not in runs[0]["diagnosis"]


@pytest.mark.parametrize(
    ("iree", "target", "chip", "outcome"),
    [
        (BEFORE_EMBEDDING_BUG, "rocm", "rocm:gfx940", "pass"),
        (WITH_EMBEDDING_BUG, "rocm:gfx940", "rocm:gfx940", "error"),
        (LAST_WITH_GFX940, "rocm", "rocm:gfx940", "pass"),
        (FIRST_WITHOUT_GFX940, "rocm:gfx940", "rocm:gfx940", "unsupported"),
        ("installed", "rocm", "rocm:gfx942", "pass"),
        ("installed", "cpu", "cpu", "pass"),
    ],
)
def test_the_embedding_bug_on_real_releases(project, iree, target, chip, outcome):
    result = result_of(project.borrow("gather/embedding_widened_table"), target, iree)
    assert (result.target, result.outcome) == (chip, outcome)
    assert result.ran == (outcome == "pass" and (target == "cpu" or iree != BEFORE_EMBEDDING_BUG))
    assert ("262144 bytes of shared memory" in result.diagnosis) == (outcome == "error")


def test_the_chips_own_shared_memory_is_a_limit_with_no_directive(project):
    text = project.borrow("gather/embedding_overflow_unreported").read_text()
    bare = project.add("bare", text[text.index("\n!") :])
    result = result_of(bare, "rocm", WITH_EMBEDDING_BUG)
    assert (result.outcome, result.metrics["shared-memory"]) == ("check", 131072)
    assert "gfx940 has 65536" in result.diagnosis


def test_a_chip_in_a_flag_is_respelled_and_named(project):
    result = result_of(project.add("a", DOUBLE), "rocm", flags=["--iree-rocm-target-chip=gfx90a"])
    assert (result.target, result.outcome) == ("rocm:gfx90a", "pass")


def test_a_crash_while_printing_the_ir_that_we_asked_for_is_not_the_compilers(project):
    real = Toolchain.installed().local.path("iree-compile")
    crashes = f'case "$*" in *after-failure*) "{real}" "$@"; kill -SEGV $$;; esac'
    project.write("build/tools/iree-compile", wrapper("iree-compile", crashes)).chmod(0o755)
    result = result_of(project.add("a", REJECTED), iree=str(project.root / "build"))
    assert result.outcome == "error" and "failing pass: WrapEntryPointsPass" in result.diagnosis
