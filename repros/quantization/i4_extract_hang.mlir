// Reading one element of an i4 tensor on the host made usage refinement loop for ever.
//
// ISSUE: https://github.com/iree-org/iree/issues/16231
// FIX: https://github.com/iree-org/iree/pull/16255 after 20240129.785
// BUG: hang: RefineUsagePass
// EXPECT(iree>=20240226.813, iree<20241104.1068): error: 'stream.tensor.load' op illegal for this phase of lowering
// EXPECT(iree>=20241104.1068): error: 'tensor<1xi4>' does not have integral number of total bytes
// TIMEOUT: 10
// TAGS: linalg, quantization
// NO-FILECHECK: The fix is a clean rejection: no release compiles this.
#each = affine_map<(i) -> (i)>
func.func @main() -> i8 {
  %bytes = arith.constant dense<[1, 2, 3, 4, 5, 6, 7, 0, 3, 1]> : tensor<10xi8>
  %empty = tensor.empty() : tensor<10xi4>
  %nibbles = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%bytes : tensor<10xi8>) outs(%empty : tensor<10xi4>) {
  ^bb0(%byte: i8, %unused: i4):
    %nibble = arith.trunci %byte : i8 to i4
    linalg.yield %nibble : i4
  } -> tensor<10xi4>
  %position = arith.constant 5 : index
  %element = tensor.extract %nibbles[%position] : tensor<10xi4>
  %wide = arith.extsi %element : i4 to i8
  return %wide : i8
}
