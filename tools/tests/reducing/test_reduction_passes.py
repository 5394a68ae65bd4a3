"""Each kind of edit gives what it should, and IREE's verifier accepts it."""

import pytest
from reducible import built, names, parser_of

from iree_regress.reducing.functions import entry_points, returned
from iree_regress.reducing.passes import bypass, options, shapes, signatures, structure, weights
from iree_regress.reducing.passes.cuts import Cuts

CHAIN = """
func.func @main(%x: tensor<4xf32> {iree.abi.name = "x"}, %y: tensor<4xf32> {iree.abi.name = "y"}) -> tensor<4xf32> {
  %a = math.exp %x : tensor<4xf32>
  %b = arith.addf %a, %y : tensor<4xf32>
  %c = math.tanh %b : tensor<4xf32>
  return %c : tensor<4xf32>
}
"""
CALLS = """
util.global private @unused = dense<1.0> : tensor<4xf32>
func.func private @helper(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = math.exp %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
func.func @main(%x: tensor<4xf32>, %go: i1) -> tensor<4xf32> {
  %y = call @helper(%x) : (tensor<4xf32>) -> tensor<4xf32>
  %z = scf.if %go -> tensor<4xf32> {
    %t = math.tanh %y : tensor<4xf32>
    scf.yield %t : tensor<4xf32>
  } else {
    scf.yield %y : tensor<4xf32>
  }
  return %z : tensor<4xf32>
}
"""
WEIGHTS = """
func.func @main() -> (tensor<2x3xi8>, tensor<2x3xi8>) {
  %listed = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %stored = arith.constant dense_resource<stored> : tensor<2x3xi8>
  return %listed, %stored : tensor<2x3xi8>, tensor<2x3xi8>
}
{-# dialect_resources: { builtin: { stored: "0x01000000010203040506" } } #-}
"""


@pytest.fixture(scope="module")
def parser():
    with parser_of() as opened:
        yield opened


def symbols(candidate):
    return [op.symbol for op in candidate.module.body.ops]


def test_a_cut_makes_arguments_and_results_and_keeps_the_names_that_stay(parser):
    cuts = built(Cuts().steps(parser.read(CHAIN)))
    last = next(c for c in cuts if names(c) == ["arith.addf", "math.tanh"])
    signature = parser.text(last).splitlines()[0]
    assert '(%input: tensor<4xf32> {iree.abi.name = "y"}, %input_1: tensor<4xf32>)' in signature
    apart = next(c for c in cuts if names(c) == ["math.exp", "math.tanh"])
    assert "return %tanh, %exp" in parser.text(apart)


def test_the_first_cut_keeps_only_the_suspect(parser):
    more = "".join(f"  %n{n + 1} = math.sin %n{n} : tensor<4xf32>\n" for n in range(9))
    whole = parser.read(CHAIN.replace("%c =", "%n0 =").replace("  return %c", f"{more}return %n9"))
    suspect = next(op.id for op in whole.module.walk() if op.name == "math.tanh")
    first, second, *_ = built({a.key: a for a in Cuts().around([suspect], whole)}.values())
    assert (names(first), names(second)) == (["math.tanh"], ["arith.addf", "math.tanh"])


def test_no_cut_is_made_at_a_value_that_cannot_cross(parser):
    whole = parser.read(CHAIN)
    barred = next(op.results[0] for op in whole.module.walk() if op.name == "math.exp")
    cuts = built(Cuts(lambda value: value != barred).steps(whole))
    functions = [entry_points(cut.module)[0] for cut in cuts]
    assert functions
    assert not any(barred in (*f.body.arguments, *returned(f)) for f in functions)


def test_a_bypass_tries_each_operand(parser):
    bypassed = built(bypass.bypass_ops(parser.read(CHAIN)))
    assert "math.tanh %exp" in parser.text(
        next(c for c in bypassed if names(c) == ["math.exp", "math.tanh"])
    )
    assert 'name = "x"' not in parser.text(bypassed[-1])
    assert names(bypassed[-1]) == ["math.tanh"]


def test_symbols_go_and_nested_code_comes_up(parser):
    whole = parser.read(CALLS)
    assert ["helper", "main"] in map(symbols, built(structure.drop_symbols(whole)))
    (alone,) = built(structure.drop_callers(whole))
    assert "func.func @helper" in parser.text(alone)
    assert "main" not in symbols(alone)
    (inlined,) = built(structure.inline_calls(whole))
    assert (symbols(inlined), names(inlined)) == (["unused", "main"], ["math.exp", "scf.if"])
    then, _ = built(structure.unwrap_regions(inlined))
    assert names(then) == ["math.exp", "math.tanh"]
    assert "i1" not in parser.text(then)


def test_a_result_takes_its_ops_and_data_with_it(parser):
    dropped = built(signatures.drop_results(parser.read(WEIGHTS)))
    assert [(c.ops, len(c.blobs)) for c in dropped] == [(0, 0), (1, 1), (1, 0), (2, 1)]


def test_weights_become_a_splat(parser):
    (light,) = built(weights.splat_weights(parser.read(WEIGHTS)))
    assert not light.blobs
    assert "dense<0> : tensor<2x3xi8>" in parser.text(light)


def test_a_smaller_shape_crops_the_data(parser):
    small = built(shapes.shrink_shapes(parser.read(WEIGHTS)))[0]
    assert "dense<[[1, 2], [4, 5]]> : tensor<2x2xi8>" in parser.text(small)
    assert bytes(small.blobs["stored"]) == b"0100000001020405"


def test_a_torch_view_stays_consistent_though_no_verifier_looks(parser):
    whole = parser.read("""
    func.func @main(%x: !torch.vtensor<[96],f32>) -> !torch.vtensor<[3,32],f32> {
      %rows = torch.constant.int 3
      %columns = torch.constant.int 32
      %shape = torch.prim.ListConstruct %rows, %columns : (!torch.int, !torch.int) -> !torch.list<int>
      %y = torch.aten.view %x, %shape : !torch.vtensor<[96],f32>, !torch.list<int> -> !torch.vtensor<[3,32],f32>
      return %y : !torch.vtensor<[3,32],f32>
    }""")
    smallest, other = built(shapes.shrink_shapes(whole))
    assert "<[48],f32>) -> !torch.vtensor<[3,16]" in other.generic_text
    assert "<[6],f32>) -> !torch.vtensor<[3,2]" in (text := parser.text(smallest))
    assert "ListConstruct %int3, %int2" in text


def test_a_slice_stays_within_its_tensor(parser):
    whole = parser.read("""
    func.func @main(%x: tensor<64xf32>) -> tensor<2xf32> {
      %y = tensor.extract_slice %x[20] [2] [1] : tensor<64xf32> to tensor<2xf32>
      return %y : tensor<2xf32>
    }""")
    shrunk = built(shapes.shrink_shapes(whole))
    assert {entry_points(c.module)[0].body.arguments[0].type for c in shrunk} == {"tensor<32xf32>"}


def test_flags_go_with_their_values_and_those_of_other_targets_stay(parser, tmp_path):
    whole = parser.read(f"// FLAGS: --a 'b c' --d\n// FLAGS(rocm): --e\n{CHAIN}")
    assert [c.header.text(tmp_path) for c in built(options.drop_flags(whole))] == [
        "// FLAGS(rocm): --e\n",
        "// FLAGS: --d\n// FLAGS(rocm): --e\n",
        "// FLAGS: --a 'b c'\n// FLAGS(rocm): --e\n",
    ]


def test_attributes_go(parser):
    bare = built(options.drop_attributes(parser.read(CHAIN)))[0]
    assert "iree.abi.name" not in parser.text(bare)
