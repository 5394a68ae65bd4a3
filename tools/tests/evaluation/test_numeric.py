"""Real modules, run and compared with real torch."""

import pytest

from iree_regress.execution import executor
from iree_regress.reference.oracle import live_values
from iree_regress.system.faults import Fault
from support import BEFORE_EMBEDDING_BUG, DOUBLE, Project, reference, result_of

DTYPES = {
    "f32": "float32",
    "f16": "float16",
    "bf16": "bfloat16",
    "f64": "float64",
    "f8E4M3FN": "float8_e4m3fn",
    "f8E4M3FNUZ": "float8_e4m3fnuz",
    "f8E5M2": "float8_e5m2",
    "f8E5M2FNUZ": "float8_e5m2fnuz",
    "i8": "int8",
    "i64": "int64",
    "ui8": "uint8",
    "ui32": "uint32",
    "i1": "bool",
    "complex<f32>": "complex64",
}
OVERWRITES = """\
func.func @main(%x: !torch.tensor<[4],f32>) -> !torch.vtensor<[4],f32> {
  %old = torch.copy.to_vtensor %x : !torch.vtensor<[4],f32>
  %new = torch.aten.neg %old : !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>
  torch.overwrite.tensor.contents %new overwrites %x : !torch.vtensor<[4],f32>, !torch.tensor<[4],f32>
  return %new : !torch.vtensor<[4],f32>
}
"""
SCALARS = """\
module @named { func.func @only(%n: i32, %f: f32, %t: tensor<f32>, %e: tensor<0x2xf32>) -> (i32, f32, tensor<f32>, tensor<0x2xf32>) {
  %twice = arith.addi %n, %n : i32
  %square = arith.mulf %f, %f : f32
  return %twice, %square, %t, %e : i32, f32, tensor<f32>, tensor<0x2xf32>
} }
"""
SCALAR_INPUTS = "torch.tensor(-3, dtype=torch.int32), torch.tensor(1.2345678), torch.tensor(5.0), torch.zeros(0, 2)"
NAMED = DOUBLE.replace("%x: tensor<4xf32>", '%x: tensor<4xf32> {iree.abi.name = "fc.weight"}')

CASES = {
    "right": (DOUBLE, reference("return x + x"), ""),
    "half_a_percent": (DOUBLE, reference("return 2 * x * torch.tensor([1, 1, 1.005, 1])"), "result 0: 1 of 4 elements differ; the worst, at [2], is 6.0, expected 6.0299997 (tolerance: rtol 0.0001, atol 0.0001)"),
    "tolerated": (DOUBLE, reference("return 2.01 * x") + "TOLERANCE = (0.01, 0)\n", ""),
    "nan_for_a_number": (DOUBLE.replace("addf", "divf"), reference("return torch.ones(4)", "torch.tensor([0.0, 1, 2, 3])"), "is nan, expected 1.0"),
    "shape": (DOUBLE, reference("return (x + x).reshape(2, 2)"), "result 0: shape [4], expected [2, 2]"),
    "dtype": (DOUBLE, reference("return (x + x).int()"), "result 0: dtype f32, expected i32"),
    "count": (DOUBLE, reference("return x + x, x"), "result count: 1, expected 2"),
    "lost_write": (NAMED, reference("return x.mul_(2)"), "argument 0 (fc.weight): 4 of 4 elements differ"),
    "kept_write": (OVERWRITES, reference("return x.neg_()"), ""),
    "stray_write": (OVERWRITES, reference("return -x"), "argument 0: 4 of 4"),
    "exempt_write": (OVERWRITES, reference("return -x") + "CHECK_ARGUMENTS = False\n", ""),
    "lost_write_not_exempt": (DOUBLE, reference("return x.mul_(2)") + "CHECK_ARGUMENTS = False\n", "argument 0"),
    "scalars": (SCALARS, reference("return n + n, f * f, t, e", SCALAR_INPUTS, "n, f, t, e") + "TOLERANCE = (0, 0)\n", ""),
    "wrong_scalar": (SCALARS, reference("return n * 3, f * f, t, e", SCALAR_INPUTS, "n, f, t, e"), "is -6, expected -9"),
    "fences": ("// FLAGS: --iree-execution-model=async-external\n" + DOUBLE, reference("return x + x"), ""),
}  # fmt: skip
FAULTS = {
    "raises": (DOUBLE, reference("raise KeyError('boom')"), r"raises.py:5: the reference raised KeyError"),
    "no_inputs": (DOUBLE, "def reference(x): return x\n", r"no function inputs\(\)"),
    "not_a_tensor": (DOUBLE, reference("return 3"), "result 0 is a int, not a tensor"),
    "too_many_inputs": (DOUBLE, reference("return x", "torch.ones(4), torch.ones(4)", "x, y"), "gives 2 tensors, but @main takes 1"),
    "endless_tolerance": (DOUBLE, reference("return x") + "TOLERANCE = (float('inf'), 0)\n", "TOLERANCE"),
    "no_entry": ("// ENTRY: other\n" + DOUBLE, reference("return x + x"), "no public function @other"),
}  # fmt: skip


@pytest.fixture(scope="module")
def repros(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("numeric"))
    for name, (program, code, _) in (CASES | FAULTS).items():
        project.add(name, program, code)
    for element, dtype in DTYPES.items():
        tensor = f"tensor<3x{element}>"
        # It returns its first argument for both, so result 0 is right and result 1 is wrong.
        program = f"// FLAGS: --iree-input-demote-f64-to-f32=false\nfunc.func @main(%a: {tensor}, %b: {tensor}) -> ({tensor}, {tensor}) {{ return %a, %a : {tensor}, {tensor} }}"
        inputs = ", ".join(
            f"torch.tensor({row}).to(torch.{dtype})" for row in ([1, 0, 96], [1, 2, 96])
        )
        project.add(dtype, program, reference("return a, b", inputs, "a, b"))
    live_values(sorted(project.root.glob("repros/*.py")))  # one import of torch for all
    return project.root / "repros"


@pytest.mark.parametrize("name", CASES)
def test_comparison(repros, name):
    result = result_of(repros / f"{name}.mlir")
    cause = CASES[name][2]
    assert (result.outcome, result.ran) == ("wrong" if cause else "pass", True), result.diagnosis
    assert cause in result.diagnosis


@pytest.mark.parametrize("dtype", DTYPES.values())
def test_each_dtype_goes_in_comes_out_and_is_compared(repros, dtype):
    result = result_of(repros / f"{dtype}.mlir")
    assert result.failing == ("result 1",), result.diagnosis
    assert "1 of 3 elements differ; the worst, at [1]" in result.diagnosis


@pytest.mark.parametrize("name", FAULTS)
def test_a_bad_reference_is_a_fault(repros, name):
    with pytest.raises(Fault, match=FAULTS[name][2]):
        result_of(repros / f"{name}.mlir")


def test_an_old_release_reads_arguments_back(repros):
    assert result_of(repros / "lost_write.mlir", iree=BEFORE_EMBEDDING_BUG).failing == (
        "argument 0",
    )


def test_rocm_with_no_device_is_compiled_and_says_that_it_was_not_run(repros, monkeypatch):
    monkeypatch.setenv("IREE_REGRESS_DEVICE", "none")
    result = result_of(repros / "half_a_percent.mlir", "rocm")
    assert (result.outcome, result.ran, bool(result.not_run)) == ("pass", False, True)
    assert result.metrics["registers"] > 0


@pytest.mark.parametrize(("count", "runs"), [(1, 2), (12, 1)])
def test_many_large_results_are_not_run_again_in_filled_memory(project, monkeypatch, count, runs):
    types = ", ".join(["tensor<1048576xf32>"] * count)
    program = f"""func.func @main(%x: tensor<1048576xf32>) -> ({types}) {{
      return {", ".join(["%x"] * count)} : {types}
    }}"""
    path = project.add("a", program, reference(f"return (-x,) * {count}", "torch.ones(1 << 20)"))
    launches, launch_on = [], executor.launch_on
    monkeypatch.setattr(executor, "launch_on", lambda *a: launches.append(a) or launch_on(*a))
    assert "1048576 of 1048576 elements differ" in result_of(path).diagnosis
    assert len(launches) == runs
