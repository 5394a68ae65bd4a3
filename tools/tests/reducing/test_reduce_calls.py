"""A repro with several calls is reduced to fewer calls, and then to a smaller program."""

import pytest

from iree_regress.reference.values import Values

COUNTER = """\
util.global private mutable @total = dense<0.0> : tensor<2xf32>
func.func @keep(%x: tensor<2xf32>) {
  util.global.store %x, @total : tensor<2xf32>
  return
}
func.func @read() -> tensor<2xf32> {
  %total = util.global.load @total : tensor<2xf32>
  return %total : tensor<2xf32>
}
func.func @same(%x: tensor<2xf32>) -> tensor<2xf32> {
  return %x : tensor<2xf32>
}
"""
COUNTER_REFERENCE = """\
import torch
TOTAL = torch.zeros(2)
def keep(x):
    TOTAL.copy_(2 * x)
def read():
    return TOTAL
def same(x):
    return x
def calls():
    x = torch.tensor([1.0, 2.0])
    return [("read", ()), ("keep", (x,)), ("same", (x,)), ("read", ()), ("same", (x,))]
"""
# IREE's pow gives NaN for a negative base, where the exponent is a tensor.
MODEL = """\
import torch
def same(x):
    return x.clone()
def scaled(x, y):
    return x.pow(y).neg().abs()
def calls():
    return [("same", (torch.ones(2),)), ("scaled", (torch.tensor([-2.0]), torch.tensor([2.0])))]
"""


@pytest.mark.slow
def test_the_calls_that_leave_the_state_stay(project):
    project.add("counter", COUNTER, COUNTER_REFERENCE)
    ran = project.cli("reduce", "repros/counter.mlir", "-o", "small.mlir", "--target", "cpu")
    assert ran.code == 0, ran.text
    assert [call.entry for call in Values.read(project.root / "small.npz").calls] == [
        "keep",
        "read",
    ]
    small = (project.root / "small.mlir").read_text()
    assert "// BUG: wrong: call 1 (read): result 0" in small
    assert "@same" not in small


@pytest.mark.slow
def test_a_model_is_reduced_to_one_call_and_then_to_the_op(project):
    project.write("net.py", MODEL)
    ran = project.cli("reduce", "net.py", "-o", "small.mlir", "--target", "cpu")
    assert ran.code == 0, ran.text
    small = (project.root / "small.mlir").read_text()
    assert "// ENTRY: scaled" in small and "// BUG: wrong: result 0" in small
    assert "torch.aten.pow" in small
    assert "@same" not in small and "torch.aten.abs" not in small
