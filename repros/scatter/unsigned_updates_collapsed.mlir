// A StableHLO scatter of unsigned values was refused, because the reshape of its updates kept their sign.
//
// ISSUE: https://github.com/iree-org/iree/pull/15317
// FIX: https://github.com/iree-org/iree/pull/15317 after 20231004.665
// BUG: error: failed to legalize operation 'tensor.collapse_shape'
// TAGS: stablehlo, scatter
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.collapse_shape {{.*}} tensor<2x2xi32> into tensor<4xi32>
// CHECK: iree_linalg_ext.scatter
func.func @main(%counts: tensor<8xui32>, %bins: tensor<2x2x1xi32>, %hits: tensor<2x2xui32>) -> tensor<8xui32> {
  %doubled = stablehlo.add %counts, %counts : tensor<8xui32>
  %totals = "stablehlo.scatter"(%doubled, %bins, %hits) ({
  ^bb0(%total: tensor<ui32>, %hit: tensor<ui32>):
    %sum = stablehlo.add %total, %hit : tensor<ui32>
    stablehlo.return %sum : tensor<ui32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0],
      index_vector_dim = 2>
  } : (tensor<8xui32>, tensor<2x2x1xi32>, tensor<2x2xui32>) -> tensor<8xui32>
  return %totals : tensor<8xui32>
}
