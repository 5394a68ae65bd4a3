"""No candidate for a wrong result rests on undefined values or an index out of range."""

import numpy as np
import pytest
from reducible import built, names, parser_of

from iree_regress.reducing.oracles import NoAnswer, ReleaseOracle, TorchOracle
from iree_regress.reducing.passes.bypass import bypass_ops
from iree_regress.reducing.passes.cuts import Cuts
from iree_regress.reducing.trace import Trace
from iree_regress.reducing.undefined import is_total
from iree_regress.reference.values import CallValues

TABLE = np.array([10, 11, 12, 13], np.float32)

TORCH_LOOKUP = """
!table = !torch.vtensor<[4],f32>
!ids = !torch.vtensor<[2],si64>
func.func @main(%table: !table, %ids: !ids) -> !torch.vtensor<[2],f32> {
  %zero = torch.constant.int 0
  %four = torch.constant.int 4
  %safe = torch.aten.remainder.Scalar %ids, %four : !ids, !torch.int -> !ids
  %rows = torch.aten.index_select %table, %zero, %safe : !table, !torch.int, !ids -> !torch.vtensor<[2],f32>
  return %rows : !torch.vtensor<[2],f32>
}
"""
LINALG_LOOKUP = """
#each = affine_map<(i) -> (i)>
func.func @main(%table: tensor<4xf32>, %ids: tensor<2xi32>) -> tensor<2xf32> {
  %three = arith.constant dense<3> : tensor<2xi32>
  %safe = arith.andi %ids, %three : tensor<2xi32>
  %empty = tensor.empty() : tensor<2xf32>
  %rows = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%safe : tensor<2xi32>) outs(%empty : tensor<2xf32>) {
  ^bb0(%id: i32, %unused: f32):
    %index = arith.index_cast %id : i32 to index
    %row = tensor.extract %table[%index] : tensor<4xf32>
    linalg.yield %row : f32
  } -> tensor<2xf32>
  return %rows : tensor<2xf32>
}
"""
HALF_WRITTEN = """
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %half = tensor.insert_slice %x into %empty[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
  %back = tensor.extract_slice %half[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  return %back : tensor<4xf32>
}
"""
MATMUL = """
!square = tensor<2x2xf32>
func.func @main(%x: !square) -> !square {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !square
  %start = linalg.fill ins(%zero : f32) outs(%empty : !square) -> !square
  %y = linalg.matmul ins(%x, %x : !square, !square) outs(%start : !square) -> !square
  return %y : !square
}
"""


@pytest.fixture(scope="module")
def parser():
    with parser_of() as opened:
        yield opened


def traced(parser, text, arguments, result):
    whole = parser.read(text)
    release = ReleaseOracle(parser.evaluator, parser.toolchain, reads_arguments=False)
    oracle = TorchOracle(parser.evaluator.session.scratch) if "torch." in text else release
    trace = Trace(parser.evaluator, oracle, "main", CallValues(arguments, (result,), {}), False)
    trace.record(whole)
    return whole, trace


@pytest.mark.parametrize(
    ("text", "ids", "guard", "refusal"),
    [
        (TORCH_LOOKUP, np.int64, "torch.aten.remainder.Scalar", "torch raised"),
        (LINALG_LOOKUP, np.int32, "arith.andi", "may go out of range"),
    ],
    ids=["torch", "release"],
)
def test_a_cut_gets_the_real_indices_and_a_bypass_of_their_guard_is_refused(
    parser, text, ids, guard, refusal
):
    whole, trace = traced(parser, text, (TABLE, np.array([5, 6], ids)), TABLE[1:3])

    def expectation_without_guard(attempts):
        lookup = names(whole)[-1]
        unguarded = (c for c in built(attempts) if guard not in names(c) and lookup in names(c))
        candidate = next(unguarded)
        return trace.expectation(candidate, parser.evaluator.printed(candidate))

    values = expectation_without_guard(Cuts(trace.has).steps(whole)).values
    assert values.arguments[1].tolist() == [1, 2]
    assert values.results[0].tolist() == [11, 12]
    with pytest.raises(NoAnswer, match=refusal):
        expectation_without_guard(bypass_ops(whole))


def test_a_value_with_unwritten_elements_is_no_place_to_cut(parser):
    whole, trace = traced(parser, HALF_WRITTEN, (TABLE,), TABLE)
    ops = whole.module.body.ops[0].body.ops[:-1]
    assert [trace.has(op.results[0]) for op in ops] == [False, False, True]


def test_an_oracle_that_contradicts_the_reference_is_not_used(parser):
    with pytest.raises(NoAnswer, match="disagrees with the reference on result 0"):
        traced(parser, TORCH_LOOKUP, (TABLE, np.array([5, 6], np.int64)), TABLE[:2])


def test_a_part_that_cancels_gets_room_for_its_rounding(parser):
    text = """
    !row = !torch.vtensor<[2],f32>
    func.func @main(%large: !row, %small: !row) -> !row {
      %one = torch.constant.int 1
      %sum = torch.aten.add.Tensor %large, %small, %one : !row, !row, !torch.int -> !row
      %rest = torch.aten.sub.Tensor %sum, %large, %one : !row, !row, !torch.int -> !row
      %tiny = torch.aten.div.Tensor %rest, %large : !row, !row -> !row
      return %tiny : !row
    }"""
    large, small = np.full(2, 1e8, np.float32), np.ones(2, np.float32)
    whole, trace = traced(parser, text, (large, small), np.zeros(2, np.float32))
    part = next(
        c for c in built(Cuts(trace.has).steps(whole)) if c.ops == 3 and "div" not in c.generic_text
    )

    def tolerance(candidate):
        return trace.expectation(candidate, parser.evaluator.printed(candidate)).values.tolerance

    assert tolerance(whole) is None
    assert tolerance(part)[1] > 1


def test_a_matmul_is_defined_only_if_it_starts_from_a_fill(parser):
    assert is_total(parser.read(MATMUL).module)
    assert not is_total(parser.read(MATMUL.replace("outs(%start", "outs(%empty")).module)
