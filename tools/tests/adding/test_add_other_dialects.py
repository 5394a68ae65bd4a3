"""Generated references for ONNX operators and linalg."""

import runpy

import pytest
from reports import add, corpus_files, fenced

from iree_regress.frontends.generate import Untranslatable, generate_reference

torch = pytest.importorskip("torch")

ROW = "!torch.vtensor<[2,6],f32>"
HALF = "!torch.vtensor<[2,3],f32>"

# The largest of each row of relu(a @ b^T), less its place; and the last two rows of a.
LINALG = """\
#row = affine_map<(i, j) -> (i)>
func.func @main(%a: tensor<4x3xf32>, %b: tensor<5x3xf16>) -> (tensor<2x2xf32>, tensor<2x3xf32>) {
  %zero = arith.constant 0.0 : f32
  %lowest = arith.constant 0xFF800000 : f32
  %0 = tensor.empty() : tensor<4x5xf32>
  %1 = linalg.fill ins(%zero : f32) outs(%0 : tensor<4x5xf32>) -> tensor<4x5xf32>
  %2 = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x3xf32>, tensor<5x3xf16>) outs(%1 : tensor<4x5xf32>) {
  ^bb0(%x: f32, %y: f16, %out: f32):
    %wide = arith.extf %y : f16 to f32
    %product = arith.mulf %x, %wide : f32
    %sum = arith.addf %out, %product : f32
    linalg.yield %sum : f32
  } -> tensor<4x5xf32>
  %3 = tensor.empty() : tensor<4xf32>
  %4 = linalg.fill ins(%lowest : f32) outs(%3 : tensor<4xf32>) -> tensor<4xf32>
  %5 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, #row], iterator_types = ["parallel", "reduction"]} ins(%2 : tensor<4x5xf32>) outs(%4 : tensor<4xf32>) {
  ^bb0(%x: f32, %out: f32):
    %is_positive = arith.cmpf ogt, %x, %zero : f32
    %relu = arith.select %is_positive, %x, %zero : f32
    %j = linalg.index 1 : index
    %whole = arith.index_cast %j : index to i32
    %place = arith.sitofp %whole : i32 to f32
    %less = arith.subf %relu, %place : f32
    %most = arith.maximumf %less, %out : f32
    linalg.yield %most : f32
  } -> tensor<4xf32>
  %6 = tensor.expand_shape %5 [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
  %7 = tensor.empty() : tensor<2x3xf32>
  %8 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i + 2, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]} ins(%a : tensor<4x3xf32>) outs(%7 : tensor<2x3xf32>) {
  ^bb0(%x: f32, %out: f32):
    linalg.yield %x : f32
  } -> tensor<2x3xf32>
  return %6, %8 : tensor<2x2xf32>, tensor<2x3xf32>
}
"""


def onnx_program(body, returned=ROW):
    pytest.importorskip("onnx")
    head = f"func.func @main(%x: {ROW}) -> {returned}"
    opset = "torch.onnx_meta.opset_version = 17 : si64"
    return f"{head} attributes {{{opset}}} {{\n{body}\n  return %y : {returned}\n}}\n"


def generated(tmp_path, program):
    (tmp_path / "a.mlir").write_text(program)
    (tmp_path / "a.py").write_text(generate_reference(tmp_path / "a.mlir", other_dialects=True))
    defined = runpy.run_path(str(tmp_path / "a.py"))
    return defined["inputs"](), defined["reference"]


def test_onnx_operators_take_their_attributes_constants_and_absent_operands(tmp_path):
    body = f"""
      %none = torch.constant.none
      %top = torch.operator "onnx.Constant"() {{torch.onnx.value = dense<0.5> : tensor<f32>}} : () -> !torch.vtensor<[],f32>
      %0 = torch.operator "onnx.Clip"(%x, %none, %top) : ({ROW}, !torch.none, !torch.vtensor<[],f32>) -> {ROW}
      %1:2 = torch.operator "onnx.Split"(%0) {{torch.onnx.axis = -1 : si64}} : ({ROW}) -> ({HALF}, {HALF})
      %y = torch.operator "onnx.LeakyRelu"(%1#1) {{torch.onnx.alpha = 2.500000e-01 : f32}} : ({HALF}) -> {HALF}"""
    (x,), reference = generated(tmp_path, onnx_program(body, HALF))
    assert torch.equal(reference(x), torch.nn.functional.leaky_relu(x.clamp(max=0.5)[:, 3:], 0.25))


@pytest.mark.parametrize(
    ("operator", "named"),
    [
        ('"onnx.RandomNormalLike"(%x)', "onnx.RandomNormalLike: its result is random"),
        ('"onnx.Relu(print(1))"(%x)', "not among ONNX's"),
        ('"onnx.Elu"(%x) {"a=print(1),alpha" = 1.0 : f32}', "has no attribute"),
        ('"onnx.Pad"(%x) {torch.onnx.mode = "/etc/x"}', "is no mode"),
    ],
)
def test_an_onnx_operator_that_is_random_or_would_be_code_is_named(tmp_path, operator, named):
    with pytest.raises(Untranslatable, match=named):
        generated(tmp_path, onnx_program(f"%y = torch.operator {operator} : ({ROW}) -> {ROW}"))


def test_a_reference_that_departs_from_the_declared_result_is_not_used(project):
    program = onnx_program(f'%y = torch.operator "onnx.Relu"(%x) : ({ROW}) -> {HALF}', HALF)
    ran = add(project, "-", stdin=f"The result is wrong.\n{fenced(program)}")
    assert ran.code == 1 and "gives float32 [2, 6] for result 0" in ran.out


def test_linalg_has_its_maps_indices_and_reductions(tmp_path):
    (a, b), reference = generated(tmp_path, LINALG)
    largest = ((a @ b.float().T).relu() - torch.arange(5)).amax(1)
    torch.testing.assert_close(reference(a, b), (largest.reshape(2, 2), a[2:]))


def test_a_product_widens_its_factors_and_adds_to_its_start(tmp_path):
    (a, c), reference = generated(
        tmp_path,
        """func.func @main(%a: tensor<3x3xi8>, %c: tensor<3x3xi32>) -> tensor<3x3xi32> {
          %b = arith.constant dense<100> : tensor<3x3xi8>
          %0 = linalg.matmul ins(%a, %b : tensor<3x3xi8>, tensor<3x3xi8>) outs(%c : tensor<3x3xi32>) -> tensor<3x3xi32>
          return %0 : tensor<3x3xi32>
        }""",
    )
    assert reference(a, c).tolist() == (c + 100 * a.sum(1, keepdim=True)).tolist()


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("arith.subf", "arith.remf", "its arith.remf"),
        ("arith.addf %out", "arith.subf %out", "not a plain sum"),
        ("outs(%4 :", "outs(%3 :", "undefined"),
        ("(i + 2, j)", "(exit(), j)", "cannot read the index"),
        ("empty() : tensor<4xf32>", "empty(%n) : tensor<?xf32>", "tensor.empty"),
    ],
)
def test_linalg_with_no_certain_meaning_is_named(tmp_path, old, new, named):
    with pytest.raises(Untranslatable, match=named):
        generated(tmp_path, LINALG.replace(old, new))


def test_a_report_of_wrong_values_in_linalg_is_compared_with_the_reference(project):
    ran = add(project, "-", "--target", "cpu", stdin=f"The result is wrong.\n{fenced(LINALG)}")
    assert ran.code == 1 and "pass: has the right values" in ran.out and not corpus_files(project)
