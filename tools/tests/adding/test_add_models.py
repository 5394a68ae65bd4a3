"""Models as people write them: nested inputs, several entries, devices and a parameter file."""

import re

import msgspec
import pytest

from iree_regress.frontends.exported_program import ExportedModel, write_program
from iree_regress.frontends.model_reference import model_reference
from iree_regress.system.faults import Fault

NESTED = """\
import dataclasses
import torch
@dataclasses.dataclass
class Output:
    sums: list
    unused: None
def reference(batch, *rest, scale, bias):
    return {"out": Output([batch["x"][0] * scale, rest[0] + bias], None), "x": -batch["y"]}
def inputs():
    batch = {"x": [torch.ones(3, 2)], "y": torch.ones(1)}
    return (batch, torch.ones(4)), {"bias": torch.ones(4), "scale": 2}
DYNAMIC_SHAPES = {"batch": {"x": [{0: torch.export.Dim("rows")}]}}
"""
SHARDED = """\
import torch
class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scales = torch.nn.ParameterList([torch.randn(2), torch.randn(2)])
        self.steps = 0
    def step(self, x, total):
        total.add_(self.scales[1] * x.sum(0))
        return self.scales[0] * x + 1
model = Net()
PARAMETER_FILE = True
PLACEMENT = {"scales.0": 0, "scales.1": 1, "total": 1}
def calls():
    total = torch.zeros(2)
    return [("step", {"total": total, "x": torch.randn(rows, 2)}) for rows in (1, 3)]
"""


def program_of(tmp_path, model, devices=None):
    """In this process, so that all tests share one import of torch."""
    from iree_regress.frontends import exporting

    (tmp_path / "model.py").write_text(model)
    (tmp_path / "a.py").write_text(model_reference("model.py"))
    exporting.export(tmp_path / "a.py", tmp_path / "a.json")
    exported = msgspec.json.decode((tmp_path / "a.json").read_bytes(), type=ExportedModel)
    write_program(exported, tmp_path / "a.mlir", devices)
    return (tmp_path / "a.mlir").read_text()


def test_nested_and_keyword_inputs_are_named_and_outputs_are_flat(tmp_path):
    (signature,) = re.findall(r"func\.func .*", program_of(tmp_path, NESTED))
    assert re.findall(r'name = "(.*?)"', signature) == ["batch.x.0", "batch.y", "rest.0", "bias"]
    assert re.findall(r"\[(.*?)\]", signature.partition("->")[2]) == ["?,2", "4", "1"]


def test_a_batch_norm_is_exported_in_ops_that_the_dialect_has(tmp_path):
    model = "import torch\nnorm = torch.nn.BatchNorm2d(3).eval()\n"
    text = program_of(tmp_path, model + "def inputs(): return (torch.randn(2, 3, 4, 4),)\n")
    assert "torch.aten.mul" in text and "torch.operator" not in text


def test_an_op_runs_where_its_weight_is(tmp_path):
    text = program_of(tmp_path, SHARDED)
    assert re.search(r"@weights.scales.1 .*@__device_1.*parameter.named", text)
    assert re.search(r'@__device_1>, iree.abi.name = "total"', text)
    assert re.findall(r"transfer .* : (\S+) to .*@(\w+)", text) == [("tensor<2xf32>", "__device_1")]
    assert "min_val = 2" not in text  # One call has a single row.


@pytest.mark.parametrize(
    ("old", "new", "devices", "message"),
    [
        ("PLACEMENT", "UNUSED", 2, "device 1 of 2 would get no work"),
        ("", "", 1, "it uses device 1"),
        ('"scales.0": 0', '"scale.0": 0', None, "PLACEMENT names scale.0; the arguments are"),
        ("PLACEMENT", "PLACEMENTS", None, "did you mean PLACEMENT"),
        ('("step", ', '("stop", ', None, "calls.. names stop"),
        ('"x": torch', '"y": torch', None, "the inputs do not fit step"),
        ("(rows, 2)", "(rows, 2, dtype=[0, torch.half, 0, None][rows])", None, "differ in x"),
        ("x + 1", "x + (vars(self).update(steps=self.steps + 1) or self.steps)", None,
         r"call 0 \(step\): the exported graph computes other values"),
    ],
)  # fmt: skip
def test_a_model_that_cannot_be_tested_as_it_says_is_refused(tmp_path, old, new, devices, message):
    with pytest.raises((Fault, TypeError, ValueError), match=message):
        program_of(tmp_path, SHARDED.replace(old, new), devices)


@pytest.mark.slow
def test_an_edited_model_is_not_a_regression_and_is_exported_again(project):
    project.write("net.py", SHARDED)
    added = project.cli("add", "net.py", "--iree", "installed", "--target", "cpu", "-j", "1")
    assert added.code == 0, added.text
    repro = project.root / "repros/reported/net.mlir"
    assert "// DEVICES: 2\n// RUN-FLAGS: --parameters=model=%S/Inputs/net/" in repro.read_text()
    repro.write_text(f"// Kept.\n{repro.read_text()}")
    project.write("repros/reported/Inputs/net/model.py", SHARDED.replace("x + 1", "x - 1"))
    stale = project.cli("run", "--target", "cpu")
    assert stale.code == 2 and "the model changed" in stale.text and "regressed" not in stale.text
    assert project.cli("add", repro, "--reexport").code == 0
    assert repro.read_text().startswith("// Kept.\n") and repro.read_text().count("DEVICES") == 1
    (result,) = project.cli("run", "--target", "cpu", with_json=True).results
    assert (result["outcome"], result["ran"]) == ("pass", True)
