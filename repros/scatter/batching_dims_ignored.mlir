// The batching dimensions of a StableHLO scatter, which vmap emits, were folded in with its indices.
//
// ISSUE: https://github.com/iree-org/iree/issues/24719
// FIX: https://github.com/iree-org/iree/pull/24720 after 3.11.0
// BUG: error: 'tensor.expand_shape' op expected collapsed rank
// TAGS: stablehlo, scatter
//
// The position in the batch becomes a first index, beside the bin.
// RUN(iree>=3.11): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.index 0
// CHECK: iree_linalg_ext.scatter {{.*}}dimension_map = [0, 1]
// CHECK-SAME: tensor<12xf32>, tensor<12x2xi32>
func.func @main(%bins: tensor<3x4x1xi32>, %weights: tensor<3x4xf32>) -> tensor<3x6xf32> {
  %zeros = stablehlo.constant dense<0.0> : tensor<3x6xf32>
  %histograms = "stablehlo.scatter"(%zeros, %bins, %weights) ({
  ^bb0(%total: tensor<f32>, %weight: tensor<f32>):
    %sum = stablehlo.add %total, %weight : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0],
      scatter_indices_batching_dims = [0], scatter_dims_to_operand_dims = [1], index_vector_dim = 2>
  } : (tensor<3x6xf32>, tensor<3x4x1xi32>, tensor<3x4xf32>) -> tensor<3x6xf32>
  return %histograms : tensor<3x6xf32>
}
