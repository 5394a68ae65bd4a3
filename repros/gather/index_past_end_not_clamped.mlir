// A StableHLO row gather lost the clamp on its indices and read past the end of the table.
//
// ISSUE: https://github.com/iree-org/iree/issues/24881
// BUG: wrong: result 0: 8 of 16 elements differ; the worst, at [1, 0], is -0.613
// BUG: check: arith.min
// TAGS: stablehlo, gather
//
// The index has to be bounded before the lookup, as it is in the lowering of other gathers.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: arith.min{{[su]}}i
// CHECK: tensor.extract {{.*}} : tensor<{{8|16}}x4xf32>
func.func @main(%storage: tensor<16x4xf32>, %rows: tensor<4x1xi32>) -> tensor<4x4xf32> {
  // The table is the head of a larger buffer, so a stray read finds the same values on every run.
  %table = stablehlo.slice %storage [0:8, 0:4] : (tensor<16x4xf32>) -> tensor<8x4xf32>
  %picked = "stablehlo.gather"(%table, %rows) {
    dimension_numbers = #stablehlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 1, 4>
  } : (tensor<8x4xf32>, tensor<4x1xi32>) -> tensor<4x4xf32>
  return %picked : tensor<4x4xf32>
}
