"""Generated references, and programs exported from PyTorch."""

import json
import re
import runpy

import pytest
from reports import EMBEDDING, add, corpus_files

from iree_regress.frontends.generate import Untranslatable, generate_reference
from iree_regress.frontends.model_reference import model_reference

torch = pytest.importorskip("torch")

TWO_LAYERS = """\
import torch


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = torch.nn.Linear(8, 16), torch.nn.Linear(16, 4)
        self.register_buffer("total", torch.zeros(4))

    def forward(self, x):
        y = self.second(self.first(x).relu())
        self.total.add_(y.sum(0))
        return y


reference = Net()
DYNAMIC_SHAPES = {"x": {0: torch.export.Dim("batch")}}


def inputs():
    return (torch.randn(3, 8),)
"""


def expanded(program):
    """`T[4,f32]` is short for a value tensor."""
    return re.sub(r"T\[(.*?),?(\w+)\]", r"!torch.vtensor<[\1],\2>", program)


def generated(tmp_path, program):
    (tmp_path / "a.mlir").write_text(expanded(program))
    (tmp_path / "a.py").write_text(generate_reference(tmp_path / "a.mlir"))
    defined = runpy.run_path(str(tmp_path / "a.py"))
    return defined["inputs"], defined["reference"]


def exported(tmp_path, model):
    from iree_regress.frontends import exporting

    (tmp_path / "model.py").write_text(model)
    (tmp_path / "a.py").write_text(model_reference("model.py"))
    exporting.export(tmp_path / "a.py", tmp_path / "a.json")
    return json.loads((tmp_path / "a.json").read_text())["entries"][0]["text"]


def test_the_reference_is_the_program_and_its_indices_are_seeded_and_in_range(tmp_path):
    inputs, reference = generated(tmp_path, EMBEDDING)
    ids, table = inputs()
    assert ids.shape == (4, 5) and 0 <= ids.min() < 512 < ids.max() < 1024
    assert torch.equal(inputs()[1], table)
    assert torch.equal(reference(ids, table), table.float()[ids])
    assert "rows = aten.embedding(wide, ids, -1, False, False)" in (tmp_path / "a.py").read_text()


def test_a_dynamic_size_fits_the_ops_that_use_it(tmp_path):
    inputs, reference = generated(
        tmp_path,
        """func.func @main(%a: T[?,?,f32], %b: T[7,3,f32]) -> T[?,3,f32] {
          %0 = torch.aten.mm %a, %b : T[?,?,f32], T[7,3,f32] -> T[?,3,f32]
          return %0 : T[?,3,f32]
        }""",
    )
    a, b = inputs()
    assert torch.equal(reference(a, b), a @ b)


def test_an_update_in_place_is_kept_and_writes_no_place_twice(tmp_path):
    inputs, reference = generated(
        tmp_path,
        """func.func @main(%cache: !torch.tensor<[6],f32>, %at: T[6,si64], %new: T[6,f32]) {
          %old = torch.copy.to_vtensor %cache : T[6,f32]
          %no = torch.constant.bool false
          %list = torch.prim.ListConstruct %at : (T[6,si64]) -> !torch.list<vtensor>
          %0 = torch.aten.index_put %old, %list, %new, %no : T[6,f32], !torch.list<vtensor>, T[6,f32], !torch.bool -> T[6,f32]
          torch.overwrite.tensor.contents %0 overwrites %cache : T[6,f32], !torch.tensor<[6],f32>
          return
        }""",
    )
    cache, at, new = inputs()
    reference(cache, at, new)
    assert sorted(at.tolist()) == list(range(6)) and torch.equal(cache[at], new)


@pytest.mark.parametrize("count", [2, 200])
def test_a_constant_is_written_out_or_read_from_the_program(tmp_path, count):
    weights = torch.arange(count, dtype=torch.float32)
    inputs, reference = generated(
        tmp_path,
        f"""func.func @main(%x: T[{count},f32]) -> T[{count},f32] {{
          %w = torch.vtensor.literal(dense_resource<w> : tensor<{count}xf32>) : T[{count},f32]
          %0 = torch.aten.mul.Tensor %x, %w : T[{count},f32], T[{count},f32] -> T[{count},f32]
          return %0 : T[{count},f32]
        }}
        {{-# dialect_resources: {{ builtin: {{ w: "0x04000000{weights.numpy().tobytes().hex()}" }} }} #-}}""",
    )
    assert torch.equal(reference(*inputs()), inputs()[0] * weights)


def test_the_lowest_float_is_read_as_mlir_prints_it(tmp_path):
    _, reference = generated(
        tmp_path,
        """func.func @main() -> T[2,f32] {
          %0 = torch.vtensor.literal(dense<-3.40282347E+38> : tensor<2xf32>) : T[2,f32]
          return %0 : T[2,f32]
        }""",
    )
    assert reference().tolist() == [torch.finfo(torch.float32).min] * 2


@pytest.mark.parametrize(
    ("op", "named"),
    [
        ('torch.operator "onnx.Relu"(%x) : (T[4,f32]) -> T[4,f32]', "onnx.Relu"),
        ("torch.aten.bernoulli %x : T[4,f32] -> T[4,f32]", "aten.bernoulli: its result is random"),
        ("scf.execute_region {\n%1 = a.b %x\nscf.yield %1\n}", "execute_region: it has a region"),
        ("torch.aten.neg %x : T[4,f32] -> T[5,f32]", "aten.neg: torch gives float32"),
    ],
)
def test_an_op_that_cannot_be_translated_is_named(tmp_path, op, named):
    program = f"func.func @main(%x: T[4,f32]) -> T[4,f32] {{\n%0 = {op}\nreturn %0 : T[4,f32]\n}}"
    with pytest.raises(Untranslatable, match=named):
        generated(tmp_path, program)


def test_a_module_becomes_a_passing_repro_with_named_parameters(project):
    ran = add(project, project.write("net.py", TWO_LAYERS), "--target", "cpu")
    assert ran.code == 0 and re.search(r"pass +matches torch", ran.out), ran.text
    assert "repros/reported/Inputs/net/model.py" in corpus_files(project)
    program = project.root / "repros/reported/net.mlir"
    text = program.read_text()
    names = ["first.weight", "first.bias", "second.weight", "second.bias", "total", "x"]
    assert re.findall(r'iree.abi.name = "(.*?)"', text) == names
    assert "vtensor<[?,8],f32>" in text

    program.write_text(re.sub(r".*torch.overwrite.*\n", "", text))
    spoilt = project.cli("run", "repros", "--target", "cpu", with_json=True)
    assert spoilt.code == 1 and spoilt.results[0]["diagnosis"].startswith("argument 4 (total): ")


@pytest.mark.slow
def test_an_update_that_the_program_lost_is_called_that(project):
    program = """\
        func.func @main(%cache: T[4,f32] {iree.abi.name = "cache"}) -> T[4,f32] {
          return %cache : T[4,f32]
        }"""
    reference = """\
        import torch
        TOLERANCE = (0, 0)
        def inputs():
            return (torch.arange(4.0),)
        def reference(cache):
            old = cache.clone()
            cache.add_(1)
            return old
        """
    files = project.write("a.mlir", expanded(program)), project.write("mine.py", reference)
    ran = add(project, files[0], "--reference", files[1], "--target", "cpu")
    assert ran.code == 0 and "BUG: wrong: argument 0" in ran.out
    assert "updates argument 0 (cache) in place, and the program never writes it" in ran.out


@pytest.mark.slow
def test_a_result_from_the_emulator_says_so_and_device_none_runs_nothing(project):
    model = "import torch\ndef inputs(): return (torch.ones(4),)\ndef reference(x): return x + x"
    source = project.write("twice.py", model)
    ran = add(project, source, "--target", "rocm", "--device", "emulator")
    repro = project.root / "repros/reported/twice.mlir"
    assert ran.code == 0 and "emulator" in ran.out and "MI300 emulator" in repro.read_text()
    repro.unlink()
    ran = add(project, source, "--target", "rocm", "--device", "none", "--name", "b")
    assert ran.code == 0 and "emulator" not in ran.out and "not run" in ran.out


def test_a_function_keeps_its_update_in_place(tmp_path):
    model = "import torch\ndef inputs(): return torch.ones(4), torch.ones(2)\ndef reference(cache, new): cache[1:3] = new"
    assert re.search(
        r"torch.overwrite.tensor.contents %\w+ overwrites %arg0", exported(tmp_path, model)
    )


def test_a_model_that_draws_random_numbers_is_refused(tmp_path):
    model = "import torch\ndef inputs(): return (torch.ones(4),)\nreference = torch.nn.Dropout()"
    with pytest.raises(ValueError, match="random numbers"):
        exported(tmp_path, model)


def test_the_tolerance_covers_torchs_own_rounding_and_is_default_where_that_does(tmp_path):
    from iree_regress.frontends.tolerance import tolerance

    def derived(body):
        inputs = "return (torch.randn(256, generator=torch.Generator().manual_seed(0)).bfloat16(),)"
        (tmp_path / "a.py").write_text(
            f"import torch\ndef inputs(): {inputs}\ndef reference(x): return {body}"
        )
        return tolerance(tmp_path / "a.py")

    assert derived("x * 2") is None
    # From 64 on a step of bf16 is 0.5, so torch itself is off by up to 0.25.
    rtol, atol = derived("(x + 100) - 100")
    assert rtol == 0.02 and 0.25 < atol < 1
