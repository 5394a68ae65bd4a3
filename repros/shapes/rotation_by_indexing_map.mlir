// A rotation that was written as a remainder in an indexing map read the wrong elements.
//
// ISSUE: https://github.com/iree-org/iree/issues/19898
// BUG: wrong: result 0: 12 of 12 elements differ
// EXPECT(iree>=3.12): error: tiling is not supported for the semi-affine indexing map
// TARGETS: cpu
// TAGS: linalg
// NO-FILECHECK: The fault was in the vectorizer, and newer releases refuse the program.
//
// From 3.12.0 on, tiling refuses such a map, and says why. No release has compiled it for rocm.
#x = affine_map<(row, column) -> (row, (column + 3) mod 6)>
#rotated = affine_map<(row, column) -> (row, column)>
func.func @main(%x: tensor<2x6xf32>) -> tensor<2x6xf32> {
  %empty = tensor.empty() : tensor<2x6xf32>
  %rotated = linalg.generic {indexing_maps = [#x, #rotated], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<2x6xf32>) outs(%empty : tensor<2x6xf32>) {
  ^bb0(%a: f32, %out: f32):
    linalg.yield %a : f32
  } -> tensor<2x6xf32>
  return %rotated : tensor<2x6xf32>
}
