"""The entry's signature says what a value's bits mean, and which inputs fit."""

import pytest

from iree_regress.reference.oracle import live_values
from iree_regress.system.faults import Fault
from support import DOUBLE, IDENTITY, Project, reference, result_of

KEEP_F64 = "// FLAGS: --iree-input-demote-f64-to-f32=false\n"


def returns(type):
    return f"func.func @main(%x: {type}) -> {type} {{\n  return %x : {type}\n}}\n"


def scalar(value, dtype):
    return f"torch.tensor({value}, dtype=torch.{dtype})"


def cast_to(element, number):
    return f"""\
func.func @main(%x: !torch.vtensor<[2],si32>) -> !torch.vtensor<[2],{element}> {{
  %to = torch.constant.int {number}
  %y = torch.prims.convert_element_type %x, %to : !torch.vtensor<[2],si32>, !torch.int -> !torch.vtensor<[2],{element}>
  return %y : !torch.vtensor<[2],{element}>
}}
"""


HIGH = scalar([255, 254], "int32")
IN_F64 = """\
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %big = arith.constant dense<1.0e9> : tensor<4xf64>
  %wide = arith.extf %x : tensor<4xf32> to tensor<4xf64>
  %sum = arith.addf %wide, %big : tensor<4xf64>
  %back = arith.subf %sum, %big : tensor<4xf64>
  %y = arith.truncf %back : tensor<4xf64> to tensor<4xf32>
  return %y : tensor<4xf32>
}
"""
SAME = "return x.clone()"

CASES = {
    "f16": (returns("f16"), reference(SAME, scalar(2.5, "float16")), ""),
    "bf16": (returns("bf16"), reference(SAME, scalar(-2.5, "bfloat16")), ""),
    "i8": (returns("i8"), reference(SAME, scalar(-3, "int8")), ""),
    "i8_unsigned": (returns("i8"), reference(SAME, scalar(200, "uint8")), ""),
    "i1": (returns("i1"), reference(SAME, scalar(True, "bool")), ""),
    "index": (returns("index"), reference("return x.int()", scalar(7, "int64")), ""),
    "other_f16": (returns("f16"), reference("return x + 1", scalar(2.5, "float16")), "is 2.5, expected 3.5"),
    "narrowed": (returns("i64"), reference(f"return {scalar(5, 'int32')}", scalar(2**32 + 5, "int64")), "dtype i64, expected i32"),
    "narrowed_index": (returns("index"), reference(f"return {scalar(5, 'int32')}", scalar(2**32 + 5, "int64")), "result 0"),
    "unsigned": (cast_to("ui8", 0), reference("return x.to(torch.uint8)", HIGH), ""),
    "signed_for_unsigned": (cast_to("si8", 1), reference("return x.to(torch.uint8)", HIGH), "dtype si8, expected ui8"),
    "unsigned_for_signed": (cast_to("ui8", 0), reference("return x.to(torch.int8)", HIGH), "dtype ui8, expected i8"),
    "f64_kept": (KEEP_F64 + IN_F64, reference(SAME), ""),
    "wrong_in_f64_too": (IN_F64, reference("return x + 100"), "4 of 4 elements differ"),
    "refusal_wanted": ("// EXPECT: run-error: mismatch\n" + DOUBLE, reference("return x + x", "torch.ones(5)"), ""),
}  # fmt: skip
MISFITS = {
    "shape": (DOUBLE, reference("return x + x", "torch.ones(5)"), r"shape \[5\], but @main takes float32 of shape \[4\]"),
    "rank": (returns("tensor<?xf32>"), reference(SAME, "torch.ones(2, 2)"), r"shape \[2, 2\].* shape \[\?\]"),
    "dtype": (DOUBLE, reference("return x + x", "torch.arange(4)"), "input 0 is int64.* takes float32"),
    "too_large": (returns("i32"), reference("return x.int()", scalar(2**32 + 5, "int64")), "i32, which cannot hold"),
    "fraction": (returns("i32"), reference("return x.int()", scalar(2.5, "float32")), "cannot hold 2.5"),
    "f64_inside": (IN_F64, reference(SAME), "demote-f64-to-f32=false"),
    "f64_in_signature": (DOUBLE.replace("f32", "f64"), reference("return x + x", "torch.ones(4).double()"), "demote-f64-to-f32=false"),
    "demoted_by_flag": ("// FLAGS: --iree-input-demote-f32-to-f16\n" + DOUBLE, reference("return x + x"), "changes the types"),
}  # fmt: skip
OVERWRITES_BF16 = """\
func.func @main(%view: !hal.buffer_view, %x: tensor<2xf32>) -> tensor<2xf32> {
  %buffer = hal.buffer_view.buffer<%view : !hal.buffer_view> : !hal.buffer
  %start = arith.constant 0 : index
  %junk = arith.constant 0 : i32
  hal.buffer.store<%buffer : !hal.buffer>[%start] value(%junk : i32)
  return %x : tensor<2xf32>
}
"""


@pytest.fixture(scope="module")
def repros(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("signature"))
    for name, (program, code, _) in (CASES | MISFITS).items():
        project.add(name, program, code)
    inputs = "torch.tensor([1.0078125, -3e-9]).bfloat16(), torch.ones(2)"
    project.add("overwrites", OVERWRITES_BF16, reference("return x", inputs, "kept, x"))
    kept = OVERWRITES_BF16.replace("  hal.buffer.store", "  // ")
    project.add("keeps", kept, reference("return x", inputs, "kept, x"))
    live_values(sorted(project.root.glob("repros/*.py")))  # one import of torch for all
    return project.root / "repros"


@pytest.mark.parametrize("name", CASES)
def test_values_are_read_by_their_declared_type(repros, name):
    result, cause = result_of(repros / f"{name}.mlir"), CASES[name][2]
    assert result.outcome == ("wrong" if cause else "pass"), result.diagnosis
    assert cause in result.diagnosis


@pytest.mark.parametrize("name", MISFITS)
def test_a_reference_that_does_not_fit_is_not_blamed_on_iree(repros, name):
    with pytest.raises(Fault, match=MISFITS[name][2]):
        result_of(repros / f"{name}.mlir")


@pytest.mark.parametrize(("name", "failing"), [("overwrites", ("argument 0",)), ("keeps", ())])
def test_a_runtime_that_cannot_save_bf16_still_has_it_read_back(repros, monkeypatch, name, failing):
    monkeypatch.setattr("iree_regress.toolchain.programs.Programs.writes_raw_outputs", False)
    result = result_of(repros / f"{name}.mlir")
    assert (result.failing, result.ran) == (failing, True)


def test_a_flag_that_the_runtime_lacks_is_unsupported(project):
    result = result_of(project.add("a", "// RUN-FLAGS: --of_a_later_release=1\n" + IDENTITY))
    assert result.outcome == "unsupported"
