"""A program survives the way into the reducer's tree and out again."""

import pytest
from hypothesis import given, settings
from reducible import graphs, parser_of

from iree_regress.mlir import generic_form
from iree_regress.mlir.ir import count_ops
from iree_regress.mlir.reader import read_module
from iree_regress.system import process
from iree_regress.system.faults import Fault
from support import BEFORE_EMBEDDING_BUG

# Each dialect, and each corner of the syntax that the reader has to find its way through.
MIXED = r"""
#same = affine_map<(i) -> (i)>
util.global private mutable @state = dense<[1, 2]> : tensor<2xi32>
func.func private @declared(tensor<4xf32>) -> tensor<4xf32>
func.func @"odd name"(%x: tensor<?xf32> {iree.abi.name = "a, \"b\" }) // %0 -> <"}, %go: i1) -> tensor<?xf32>
    attributes {some.unit, some.set = affine_set<(i) : (i - 1 >= 0)>} {
  cf.cond_br %go, ^work, ^end(%x : tensor<?xf32>)
^end(%result: tensor<?xf32>):
  return %result : tensor<?xf32>
^work:
  %pair:2 = linalg.generic {indexing_maps = [#same, #same], iterator_types = ["parallel"]}
      outs(%x, %x : tensor<?xf32>, tensor<?xf32>) {
  ^bb0(%a: f32, %b: f32):
    %sum = arith.addf %a, %b : f32
    linalg.yield %sum, %a : f32, f32
  } -> (tensor<?xf32>, tensor<?xf32>)
  cf.br ^end(%pair#1 : tensor<?xf32>) loc("model.py":7:1)
}
func.func @torch(%x: !torch.vtensor<[2,?],f32>) -> !torch.vtensor<[2,?],f32> {
  %y = torch.aten.tanh %x : !torch.vtensor<[2,?],f32> -> !torch.vtensor<[2,?],f32>
  return %y : !torch.vtensor<[2,?],f32>
}
func.func @flow(%x: tensor<2xf32>) -> tensor<2xf32> {
  %weights = stablehlo.constant dense_resource<weights> : tensor<2xf32>
  %y = flow.dispatch.region -> (tensor<2xf32>) {
    %sum = stablehlo.add %x, %weights : tensor<2xf32>
    flow.return %sum : tensor<2xf32>
  }
  return %y : tensor<2xf32>
}
{-# dialect_resources: { builtin: { weights: "0x040000000000803F00000040" } } #-}
"""


@pytest.mark.parametrize("iree", ["installed", BEFORE_EMBEDDING_BUG])
def test_mlir_finds_the_same_program_after_the_round_trip(iree):
    with parser_of(iree) as parser:
        candidate = parser.read(MIXED)
        mlir, text = parser.evaluator.mlir, parser.text(candidate)
        assert mlir.normalised(text) == mlir.normalised(MIXED) is not None
    assert bytes(candidate.blobs["weights"]) == b"040000000000803F00000040"
    assert "%tanh = torch.aten.tanh %input" in text
    assert "loc(" not in text


def test_bytecode_keeps_its_weights(tmp_path):
    (tmp_path / "mixed.mlir").write_text(MIXED)
    with parser_of() as parser:
        mlir, bytecode = parser.evaluator.mlir, tmp_path / "mixed.mlirbc"
        opt = mlir.programs.path("iree-opt")
        assert process.run([opt, tmp_path / "mixed.mlir", "--emit-bytecode", "-o", bytecode]).ok
        module, blobs = mlir.read(bytecode)
    assert count_ops(module) == 7
    assert bytes(blobs["weights"]).upper() == b"040000000000803F00000040"


def test_a_program_that_does_not_verify_is_refused_with_the_cause():
    with parser_of() as parser, pytest.raises(Fault, match=r"parses and verifies.*return"):
        parser.read("func.func @main() -> i32 {\n  return\n}\n")


@settings(max_examples=30)
@given(graphs())
def test_what_is_written_reads_back_the_same(candidate):
    assert generic_form.text_of(read_module(candidate.generic_text)) == candidate.generic_text


@pytest.mark.parametrize("text", ["", "func.func @main()", '"a.b"() ({', '"a.b"() : (i32'])
def test_other_text_is_a_value_error(text):
    with pytest.raises(ValueError, match="unexpected text"):
        read_module(text)
