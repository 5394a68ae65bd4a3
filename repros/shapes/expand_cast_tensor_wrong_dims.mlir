// An expand_shape with a dynamic size for a static dimension was not rejected, and its result took
// the sizes shifted by one.
//
// ISSUE: https://github.com/iree-org/iree/issues/23427
// BUG: wrong: result 0: shape [1, 1, 4], expected [1, 4, 8]
// EXPECT(iree>=3.11): error: incorrect number of dynamic sizes
// TAGS: linalg, dynamic-shapes
// NO-FILECHECK: The fix is a clean rejection, so a release that has it gives no IR.
func.func @main(%weights: tensor<4x8xf32>) -> tensor<1x?x?xf32> {
  %one = arith.constant 1 : index
  %rows = arith.constant 4 : index
  %columns = arith.constant 8 : index
  %dynamic = tensor.cast %weights : tensor<4x8xf32> to tensor<?x?xf32>
  %batched = tensor.expand_shape %dynamic [[0, 1], [2]] output_shape [%one, %rows, %columns]
      : tensor<?x?xf32> into tensor<1x?x?xf32>
  return %batched : tensor<1x?x?xf32>
}
