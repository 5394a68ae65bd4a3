// A StableHLO scatter into the sequence dimension of a cache, which is not its leading one, did not compile.
//
// ISSUE: https://github.com/iree-org/iree/issues/24082
// FIX: https://github.com/iree-org/iree/pull/24081 after 3.11.0
// BUG: error: 'iree_linalg_ext.scatter' op dimension map is invalid
// BUG(rocm): error: failed to apply fusion + hoisting patterns
// TAGS: stablehlo, scatter
//
// The second BUG is another one, which needs --iree-opt-level=O3.
//
// The cache is transposed, so that the scatter indexes its leading dimension.
// RUN(iree>=3.11): FileCheck %s --input-file=%{ir:input}
// CHECK: iree_linalg_ext.scatter {{.*}}dimension_map = [0]
// CHECK-SAME: outs({{.*}} : tensor<8x2x4xf32>)
func.func @main(%cache: tensor<2x8x4xf32>, %positions: tensor<3x1xi32>, %keys: tensor<2x3x4xf32>) -> tensor<2x8x4xf32> {
  %decayed = stablehlo.negate %cache : tensor<2x8x4xf32>
  %written = "stablehlo.scatter"(%decayed, %positions, %keys) ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    stablehlo.return %new : tensor<f32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 2], inserted_window_dims = [1],
      scatter_dims_to_operand_dims = [1], index_vector_dim = 1>
  } : (tensor<2x8x4xf32>, tensor<3x1xi32>, tensor<2x3x4xf32>) -> tensor<2x8x4xf32>
  return %written : tensor<2x8x4xf32>
}
