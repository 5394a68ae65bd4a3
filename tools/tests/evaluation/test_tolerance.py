import json

import numpy as np
import pytest

from iree_regress.mlir.dtypes import DTYPES, dtype_named
from iree_regress.reference.compare import mismatch, zeros_would_pass
from iree_regress.reference.oracle import live_values
from iree_regress.reference.settings import check_spelling, with_settings
from iree_regress.reference.tolerance import DEFAULT_TOLERANCES, tolerance_of
from iree_regress.reference.values import CallValues, Values
from iree_regress.system.faults import Fault
from support import IDENTITY, reference, result_of

NORMAL = np.random.default_rng(0).normal(size=32768).astype(np.float32)


def passes(actual, values, subject="result 0"):
    return not mismatch(actual, values.computed[subject], tolerance_of(values, subject))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_zeros_do_not_pass_for_a_long_softmax(dtype):
    softmax = (np.exp(NORMAL) / np.exp(NORMAL).sum()).astype(dtype_named(dtype))
    values = CallValues((NORMAL,), (softmax,), {})
    assert not passes(np.zeros_like(softmax), values)
    assert passes(np.nextafter(softmax, np.ones_like(softmax)), values)


def test_only_the_default_lets_some_subnormals_be_flushed():
    expected, flushed = np.float16([2e-4, 5e-5]), np.float16([2e-4, 0])
    assert passes(flushed, CallValues((), (expected,), {}))
    assert not passes(flushed, CallValues((), (expected,), {}, (1e-2, 1e-6)))
    assert not passes(flushed[1:], CallValues((), (expected[1:],), {}))


def test_an_outlier_does_not_hide_the_small_values():
    expected = np.full(256, 1e-3, np.float16)
    expected[0] = 3e4
    only_the_outlier = np.where(expected > 1, expected, np.float16(0))
    assert not passes(only_the_outlier, CallValues((), (expected,), {}))


def test_an_update_is_sized_by_the_elements_that_changed():
    before = np.full(64, 100, np.float16)
    after, zeroed = before.copy(), before.copy()
    after[:2], zeroed[:2] = 1e-3, 0
    assert not passes(zeroed, CallValues((before,), (), {0: after}), "argument 0")


@pytest.mark.parametrize("dtype", DEFAULT_TOLERANCES)
@pytest.mark.parametrize("size", [0, 1e-7, 0.97, 6e4, np.inf, np.nan])
def test_the_default_is_never_wider_than_the_table(dtype, size):
    values = CallValues(
        (), (np.full(3, size, dtype_named(dtype)),), {}, noise={"result 0": size or 9}
    )
    rtol, atol = tolerance_of(values, "result 0")
    assert rtol == DEFAULT_TOLERANCES[dtype][0]
    assert 0 < atol <= DEFAULT_TOLERANCES[dtype][1]


def test_an_index_takes_only_a_tolerance_that_is_meant_for_it():
    index, floats = np.array([3, 7]), np.array([2e3, 4e3], np.float32)
    assert not passes(index + 1, CallValues((), (index, floats), {}, (0.01, 1)))
    assert passes(index + 1, CallValues((), (index,), {}, (0.01, 1)))
    assert passes(index + 1, CallValues((), (index, floats), {}, tolerances={"result 0": (0, 1)}))


@pytest.mark.parametrize(
    ("expected", "tolerance", "refused"),
    [
        ([-7.0, 14.0], (1e3, 1e3), True),
        ([-7.0, 14.0], (1, 0), True),
        ([1e-3, -np.inf], (0, 1e-2), True),
        ([0, 1], (0, 1), True),
        ([-7.0, 14.0], (0.1, 1), False),
        ([0.0, 0.0], (1, 1), False),
    ],
)
def test_a_tolerance_that_zeros_would_meet(expected, tolerance, refused):
    values = CallValues((), (np.array(expected),), {}, tolerance)
    assert bool(zeros_would_pass(values)) == refused


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("TOLERENCE = (0, 0)", "did you mean TOLERANCE"),
        ("tolerance = (0, 0)", "did you mean TOLERANCE"),
        ("RTOL, ATOL = 0, 0", "did you mean TOLERANCE"),
        ("CHECK_ARGUMENT = False", "did you mean CHECK_ARGUMENTS"),
        ("def inputs():\n  global TOLERANCE\n  TOLERANCE = (0, 0)", "a.py:3: .* no effect"),
        ("if __name__ == '__main__':\n  CHECK_ARGUMENTS = False", "no effect"),
        ("reference.TOLERANCE = (0, 0)", "no effect"),
        ("RTOL = 0.1\nTOLERANCE = (RTOL, 0)\ntotal = 1", None),
        ("try:\n  TOLERANCE: tuple = (0, 0)\nfinally:\n  pass", None),
    ],
)
def test_a_setting_that_would_have_no_effect(project, text, complaint):
    path = project.write("a.py", text)
    if not complaint:
        assert check_spelling(path) is None
        return
    with pytest.raises(Fault, match=complaint):
        check_spelling(path)


@pytest.mark.parametrize(
    "defined",
    [
        {"CHECK_ARGUMENTS": "False"},
        {"TOLERANCE": 1e-3},
        {"TOLERANCE": {"rtol": 0, "atol": 0}},
        {"TOLERANCE": {"result 1": (0, 1)}},
        {"TOLERANCE": {"result 0": 1}},
    ],
)
def test_a_setting_of_the_wrong_type(defined):
    with pytest.raises(Fault, match=next(iter(defined))):
        with_settings(Values((CallValues((), (NORMAL,), {}),)), defined)


@pytest.mark.parametrize("name", ["int4", *(dtype.name for dtype in DTYPES if not dtype.label)])
def test_stored_values_of_a_dtype_that_no_module_takes(tmp_path, name):
    about = {"format": 1, "reference": "", "torch": "", "tolerance": None, "check_arguments": True}
    text = json.dumps(about | {"dtypes": {"result.0": name}}).encode()
    np.savez(tmp_path / "a.npz", about=np.frombuffer(text, np.uint8), **{"result.0": NORMAL})
    with pytest.raises(Fault, match=f"result 0 is {name}, which cannot be passed"):
        Values.read(tmp_path / "a.npz")


def softmax(dtype):
    type = f"tensor<2x4096x{dtype}>"
    return f"""func.func @main(%x: !torch.vtensor<[2,4096],{dtype}>) -> {type} {{
      %dim = torch.constant.int -1
      %none = torch.constant.none
      %y = torch.aten.softmax.int %x, %dim, %none
        : !torch.vtensor<[2,4096],{dtype}>, !torch.int, !torch.none -> {type}
      return %y : {type}
    }}""".replace(type, f"!torch.vtensor<[2,4096],{dtype}>")


CENTRED_SUM = """
func.func @main(%x: tensor<2x4096xf16>) -> tensor<2xf16> {
  %exact = arith.constant dense<0.0> : tensor<2xf16>
  return %exact : tensor<2xf16>
}"""


def test_with_torch_and_iree(project):
    def add(name, program, body, dtype="float16"):
        inputs = f"torch.randn(2, 4096).to(torch.{dtype})"
        return project.add(name, program, reference(body, inputs))

    expected = {
        add("softmax_f16", softmax("f16"), "return x.softmax(-1)"): "pass",
        add("softmax_f32", softmax("f32"), "return x.softmax(-1)", "float32"): "pass",
        add("noise", CENTRED_SUM, "return (x - x.mean(-1, keepdim=True)).mean(-1)"): "pass",
        add("small", CENTRED_SUM, "return x.abs().mean(-1) / 4096"): "wrong",
    }
    wide = project.add("wide", IDENTITY, reference("return x") + "TOLERANCE = (9, 9)\n")
    odd = project.add("odd", IDENTITY, reference("return torch.complex(x.half(), x.half())"))
    live = live_values(sorted(project.root.glob("repros/*.py")))  # One import of torch for all.
    assert live[project.root / "repros/noise.py"].calls[0].results[0].any()
    assert "result 0 is complex32" in str(live[odd.with_suffix(".py")])
    assert {path: result_of(path).outcome for path in expected} == expected
    with pytest.raises(Fault, match="zeros would pass for result 0"):
        result_of(wide)
