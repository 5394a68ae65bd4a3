"""`reduce` as a user runs it, on real bugs."""

import re
import signal
import subprocess

import numpy as np
import pytest

from iree_regress.reference.values import Values
from support import (
    AFTER_EMBEDDING_BUG,
    COMMAND,
    IDENTITY,
    LAST_WITH_GFX940,
    WITH_EMBEDDING_BUG,
    heed_ctrl_c,
    reference,
    result_of,
)

CPU = ("--target", "cpu", "-j", "1")


def chain(first, last, count, op, type):
    """`count` ops that lead from one name to another."""
    names = [first, *(f"{last}_{n}" for n in range(1, count)), last]
    return "\n".join(
        f"  %{names[n + 1]} = {op} %{names[n]} : {type} -> {type}" for n in range(count)
    )


MASK = "!torch.vtensor<[2],i1>"
# IREE 3.14.0 cannot lower the rank-0 `new_ones`. It has no BUG line.
BURIED_ERROR = f"""\
// FLAGS: --iree-opt-const-eval=false
func.func @main(%mask: {MASK}) -> {MASK} {{
  %bool = torch.constant.int 11
  %none = torch.constant.none
  %shape = torch.prim.ListConstruct : () -> !torch.list<int>
{chain("mask", "before", 20, "torch.aten.logical_not", MASK)}
  %true = torch.aten.new_ones %before, %shape, %bool, %none, %none, %none : {MASK}, !torch.list<int>, !torch.int, !torch.none, !torch.none, !torch.none -> !torch.vtensor<[],i1> loc("model.py":3:1)
  %both = torch.aten.__and__.Tensor %true, %before : !torch.vtensor<[],i1>, {MASK} -> {MASK}
{chain("both", "after", 20, "torch.aten.logical_not", MASK)}
  return %after : {MASK}
}}
"""
# The operator is an error; without it, the product crashes the compiler.
TWO_BUGS = """\
!square = !torch.vtensor<[2,2],si8>
func.func @main(%a: !square) -> !square {
  %product = torch.aten.mm %a, %a : !square, !square -> !square
  %other = torch.operator "made.up"(%product) : (!square) -> !square
  return %other : !square
}
"""
CHEAP = """\
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %a = math.exp %x : tensor<2xf32>
  %b = math.tanh %a : tensor<2xf32>
  %c = math.sin %b : tensor<2xf32>
  return %c : tensor<2xf32>
}
"""


def reduce(project, path, *options, with_json=True):
    output = project.root / "out" / "small.mlir"
    return project.cli("reduce", path, "-o", output, *options, with_json=with_json), output


def test_an_error_is_cut_out_of_a_file_with_no_bug_line(project):
    path = project.root / "a model.mlir"
    path.write_bytes(given := b"\xef\xbb\xbf" + BURIED_ERROR.replace("\n", "\r\n").encode())
    ran, output = reduce(project, path, "--target", "cpu", "-j", "2")
    assert ran.code == 0, ran.text
    assert path.read_bytes() == given
    assert (ran.json["ops_before"], ran.json["stopped"]) == (45, "")
    assert ran.json["ops_after"] <= 5
    assert re.search(r"ops left: 45 .* candidates tried: 1\n", ran.err)
    text = output.read_text()
    assert "// BUG: error: failed to legalize operation 'torch.vtensor.literal'" in text
    assert "%new_ones = torch.aten.new_ones %input" in text
    assert not re.search(r"FLAGS|loc\(|%\d|logical_not", text)
    assert result_of(output).reproduced


def test_another_failure_does_not_take_the_place_of_the_bug(project):
    path = project.write("two.mlir", TWO_BUGS)
    ran, output = reduce(project, path, *CPU)
    assert (ran.code, ran.json["ops_after"]) == (0, 1), ran.text
    assert "torch.aten.mm" not in output.read_text()
    last = result_of(output)
    assert (last.outcome, "made.up" in last.fingerprint.signature, last.reproduced) == (
        "error",
        True,
        True,
    )


def test_a_wrong_result_is_cut_at_its_op_with_the_real_values(project):
    ints = "!torch.vtensor<[2],si32>"
    path = project.add(
        "remainder",
        f"""\
        func.func @main(%x: {ints}, %y: {ints}) -> {ints} {{
        {chain("x", "negative", 7, "torch.aten.neg", ints)}
          %rest = torch.aten.remainder.Tensor %negative, %y : {ints}, {ints} -> {ints}
        {chain("rest", "result", 6, "torch.aten.neg", ints)}
          return %result : {ints}
        }}
        """,
        reference(
            "return -x % y", "torch.tensor([7, 8]).int(), torch.tensor([3, 5]).int()", "x, y"
        ),
    )
    ran, output = reduce(project, path, *CPU, "--iree", AFTER_EMBEDDING_BUG)
    assert (ran.code, ran.json["ops_after"]) == (0, 1), ran.text
    assert "aten.remainder.Tensor(" in output.with_suffix(".py").read_text()
    arguments = Values.read(output.with_suffix(".npz")).calls[0].arguments
    assert sorted(array.tolist() for array in arguments) == [[-7, -8], [3, 5]]
    assert result_of(output, iree=LAST_WITH_GFX940).outcome == "pass"


@pytest.mark.slow
def test_a_release_gives_the_expected_values_where_torch_cannot(project):
    row = "!torch.vtensor<[2],f32>"
    path = project.add(
        "elu",
        f"""\
        func.func @main(%x: {row}) -> {row} attributes {{torch.onnx_meta.opset_version = 17 : si64}} {{
          %negative = torch.operator "onnx.Neg"(%x) : ({row}) -> {row}
          %y = torch.operator "onnx.Elu"(%negative) : ({row}) -> {row}
          return %y : {row}
        }}
        """,
        reference("return torch.nn.functional.elu(-x)", "torch.tensor([1.0, 2.0])"),
    )
    versions = ("--iree", AFTER_EMBEDDING_BUG, "--against", LAST_WITH_GFX940)
    ran, output = reduce(project, path, *CPU, *versions)
    assert (ran.code, ran.json["ops_after"]) == (0, 1), ran.text
    assert f"what IREE {LAST_WITH_GFX940} gave" in output.with_suffix(".py").read_text()
    (stored,) = Values.read(output.with_suffix(".npz")).calls
    assert stored.arguments[0].tolist() == [-1, -2]
    np.testing.assert_allclose(stored.results[0], np.expm1([-1, -2]), atol=1e-5)


def test_an_older_spelling_is_reduced_as_that_release_reads_it(project):
    path = project.write(
        "spelling.mlir",
        "// INPUT: sed s/math.newer/math.tanh/ %s\n"
        "// FLAGS: --compile-to=input\n"
        "// BUG: check: tanh is there\n"
        "// RUN: ! grep -q math.tanh %vmfb || { echo tanh is there; false; }\n"
        + CHEAP.replace("math.tanh", "math.newer"),
    )
    ran, output = reduce(project, path, *CPU, "--iree", WITH_EMBEDDING_BUG)
    assert (ran.code, ran.json["ops_after"]) == (0, 1), ran.text
    assert "INPUT" not in output.read_text()
    assert "%tanh = math.tanh %input" in output.read_text()


def lit_test(project, command, directives=""):
    """A plain lit test that fails while the program has a tanh; it costs no compile."""
    run = f"// RUN: {command}; ! grep -q 'math[.]tanh' %s\n"
    return project.write("test.mlir", directives + run + CHEAP)


def test_no_candidate_runs_twice(project):
    log = project.root / "seen"
    path = lit_test(project, "case %s in */candidate.mlir) md5sum < %s >> %S/seen;; esac")
    ran, _ = reduce(project, path, "-j", "1")
    assert (ran.code, ran.json["ops_after"]) == (0, 1), ran.text
    seen = log.read_text().splitlines()
    assert 3 < len(seen) == len(set(seen))


@pytest.mark.slow
def test_a_hang_is_searched_with_a_short_time_out_and_keeps_its_own(project):
    path = project.write(
        "hang.mlir",
        "// TIMEOUT: 3\n// RUN: if grep -q 'math[.]tanh' %s; then sleep 600; fi\n"
        + CHEAP.replace("  %a = math.exp %x : tensor<2xf32>\n", "").replace("%a", "%x"),
    )
    ran, output = reduce(project, path, "-j", "1")
    assert (ran.code, ran.json["ops_after"]) == (0, 1), ran.text
    assert "confirming the hang with its whole time-out of 3 s" in ran.err
    assert "// TIMEOUT: 3\n" in output.read_text()


def test_a_spent_budget_leaves_a_repro(project):
    ran, output = reduce(project, lit_test(project, "true"), "--budget", "0.001")
    assert (ran.code, ran.json["stopped"]) == (0, "budget"), ran.text
    assert result_of(output).reproduced


def test_ctrl_c_leaves_the_best_result_so_far(project):
    # Once the exp is gone, the next candidate waits for the signal.
    stall = "if [ -e %S/small.mlir ] && ! grep -q 'math[.]exp' %S/small.mlir && [ ! -e %S/go ]; then sleep 600; fi"
    path, output = lit_test(project, stall, "// TIMEOUT: 900\n"), project.root / "small.mlir"
    argv = [*COMMAND, "reduce", path, "-o", output, "-j", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(argv, preexec_fn=heed_ctrl_c, **pipes) as child:
        next(
            line
            for line in child.stderr
            if re.match("ops left: [12] ", line) and "math.exp" not in output.read_text()
        )
        child.send_signal(signal.SIGINT)
        out, _ = child.communicate()
    assert (child.returncode, "(interrupted)" in out) == (130, True)
    (project.root / "go").touch()
    assert "math.exp" not in output.read_text()
    assert result_of(output).reproduced


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (IDENTITY, CPU, "nothing to reduce: given does not reproduce"),
        (
            "// RUN: mkdir %S/once && false || test -e %S/twice || { touch %S/twice; false; }\n"
            + CHEAP,
            (),
            "is flaky",
        ),
        (
            "// RUN: FileCheck %s < %s\n// CHECK: {{math[.]cos}}\n" + CHEAP,
            (),
            "an empty program fails",
        ),
        (
            "// RUN: grep -q 'func[.]func' %s || exit 0; false\n" + CHEAP,
            (),
            "an empty program fails",
        ),
        ("// RUN: false\n" + CHEAP, ("--against", LAST_WITH_GFX940), "has to pass there"),
        ("// RUN: false\nnot a program\n", (), "only a program that parses and verifies"),
        (IDENTITY, ("-o", "given.mlir"), "belongs to the input, which is never changed"),
        (IDENTITY, ("-o", "small.txt"), "must end in .mlir"),
        (IDENTITY, ("-o", "mine.mlir"), "mine.py would be taken for the reference"),
    ],
    ids=["passes", "flaky", "empty", "hollow", "against", "syntax", "input", "suffix", "reference"],
)
def test_what_cannot_be_reduced_is_refused_with_the_cause(project, text, options, message):
    path = project.write("given.mlir", text)
    project.write("mine.py", "# Somebody's work.\n")
    ran, output = reduce(project, path, *options, with_json=False)
    assert (ran.code, output.exists(), path.read_text()) == (2, False, text)
    assert message in ran.err


@pytest.mark.parametrize("name", ["small.mlir", "small.py", "small.npz"])
def test_a_file_that_reduce_did_not_make_is_refused_before_the_work(project, name):
    path = project.add("given", IDENTITY, reference("return x"))
    mine = project.write(f"out/{name}", "Somebody's work.")
    ran, _ = reduce(project, path, *CPU, with_json=False)
    assert (ran.code, f"{mine} " in ran.err) == (2, True), ran.text
    assert [(file, file.read_text()) for file in mine.parent.iterdir()] == [
        (mine, "Somebody's work.")
    ]


def test_its_own_output_is_replaced_until_the_user_edits_it(project):
    path = lit_test(project, "true")
    unrelated = project.write("out/small.npz", "Somebody's work.")
    for _ in range(2):
        ran, output = reduce(project, path, "--budget", "0.001", with_json=False)
        assert ran.code == 0, ran.text
    output.write_text(edited := output.read_text() + "// A note.\n")
    ran, _ = reduce(project, path, with_json=False)
    assert (ran.code, "its own unedited output" in ran.err) == (2, True)
    assert (output.read_text(), unrelated.read_text()) == (edited, "Somebody's work.")


def test_an_edit_during_the_search_ends_it_and_stays(project):
    path = lit_test(project, "test ! -e %S/out/small.mlir || echo // mine >> %S/out/small.mlir")
    ran, output = reduce(project, path, "-j", "1", with_json=False)
    assert (ran.code, "its own unedited output" in ran.err) == (2, True), ran.text
    assert output.read_text().endswith("// mine\n")


def test_a_broad_bug_line_does_not_let_another_run_line_take_the_place(project):
    path = project.write(
        "lines.mlir",
        "// BUG: check: it is bad\n"
        "// RUN: ! grep -q 'math[.]tanh' %s || { echo it is bad; false; }\n"
        "// RUN: grep -q 'math[.]exp' %s || ! grep -q 'math[.]sin' %s || { echo it is bad; false; }\n"
        + CHEAP,
    )
    ran, output = reduce(project, path, "-j", "1")
    assert (ran.code, ran.json["ops_after"]) == (0, 1), ran.text
    assert "= math.tanh" in output.read_text()


# In f32, adding and taking away 1e10 loses x. The remainder is wrong on AFTER_EMBEDDING_BUG.
NARROWED = """\
// BUG: wrong
!ints = !torch.vtensor<[2],si32>
!wide = !torch.vtensor<[2],f64>
func.func @main(%x: !ints, %y: !ints) -> !ints {
  %one = torch.constant.int 1
  %int = torch.constant.int 3
  %double = torch.constant.int 7
  %large = torch.constant.float 1.0e10
  %no = torch.constant.bool false
  %none = torch.constant.none
  %rest = torch.aten.remainder.Tensor %x, %y : !ints, !ints -> !ints
  %wide = torch.aten.to.dtype %rest, %double, %no, %no, %none : !ints, !torch.int, !torch.bool, !torch.bool, !torch.none -> !wide
  %more = torch.aten.add.Scalar %wide, %large, %one : !wide, !torch.float, !torch.int -> !wide
  %less = torch.aten.sub.Scalar %more, %large, %one : !wide, !torch.float, !torch.int -> !wide
  %back = torch.aten.to.dtype %less, %int, %no, %no, %none : !wide, !torch.int, !torch.bool, !torch.bool, !torch.none -> !ints
  return %back : !ints
}
"""


def narrowed(project):
    inputs = "torch.tensor([-7, -8]).int(), torch.tensor([3, 5]).int()"
    return project.add("narrowed", NARROWED, reference("return x % y", inputs, "x, y"))


@pytest.mark.slow
def test_the_narrowing_of_f64_does_not_take_the_place_of_a_wrong_result(project):
    ran, output = reduce(project, narrowed(project), *CPU, "--iree", AFTER_EMBEDDING_BUG)
    assert (ran.code, ran.json["ops_after"]) == (0, 1), ran.text
    assert "torch.aten.remainder" in output.read_text()
    assert "f64" not in output.read_text()


@pytest.mark.slow
def test_the_narrowing_of_f64_alone_is_no_bug_to_reduce(project):
    ran, output = reduce(project, narrowed(project), *CPU, with_json=False)
    assert (ran.code, output.exists()) == (2, False)
    assert "FLAGS: --iree-input-demote-f64-to-f32=false" in ran.err


@pytest.mark.slow
def test_a_reduction_on_the_emulator_says_so(project):
    ints = "!torch.vtensor<[2],si32>"
    path = project.add(
        "remainder",
        f"""\
        func.func @main(%x: {ints}, %y: {ints}) -> {ints} {{
          %negative = torch.aten.neg %x : {ints} -> {ints}
          %rest = torch.aten.remainder.Tensor %negative, %y : {ints}, {ints} -> {ints}
          return %rest : {ints}
        }}
        """,
        reference(
            "return -x % y", "torch.tensor([7, 8]).int(), torch.tensor([3, 5]).int()", "x, y"
        ),
    )
    options = ("--target", "rocm", "--device", "emulator", "--iree", AFTER_EMBEDDING_BUG, "-j", "1")
    ran, output = reduce(project, path, *options)
    assert (ran.code, ran.json["ops_after"], ran.json["emulated"]) == (0, 1, True), ran.text
    assert "emulator, not on a GPU" in ran.out
    assert "--device emulator" in ran.out
    assert "// It was run on the MI300 emulator, not on a GPU.\n" in output.read_text()


def test_add_records_the_reduced_program(project):
    source = project.write("model.mlir", BURIED_ERROR)
    options = ("--name", "new/mask", "--iree", "installed", "--compile-only", *CPU)
    ran = project.cli("add", source, "--reduce", *options)
    assert ran.code == 0, ran.text
    assert "reduced from 45 ops" in ran.out
    assert "logical_not" not in (project.root / "repros/new/mask.mlir").read_text()
    assert (
        project.cli("run", "new/mask", "--target", "cpu", with_json=True).results[0]["status"]
        == "known"
    )
