// With data tiling, the compiler crashed when it moved a product's encoding into a consumer that broadcasts it.
//
// ISSUE: https://github.com/iree-org/iree/issues/24160
// FIX: https://github.com/iree-org/iree/pull/24171 after 3.11.0
// BUG: crash
// FLAGS: --iree-dispatch-creation-data-tiling
// TAGS: linalg
// RUN(iree>=3.11.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: iree_encoding.unset_encoding {{.*}} -> tensor<8x8xf32>
// CHECK: linalg.generic {{.*}} : tensor<8x8xf32>, tensor<2x8x8xf32>)
#plane = affine_map<(b, i, j) -> (i, j)>
#each = affine_map<(b, i, j) -> (b, i, j)>
func.func @main(%queries: tensor<8x4xf32>, %keys: tensor<4x8xf32>, %biases: tensor<2x8x8xf32>) -> tensor<2x8x8xf32> {
  %zeros = arith.constant dense<0.0> : tensor<8x8xf32>
  %scores = linalg.matmul ins(%queries, %keys : tensor<8x4xf32>, tensor<4x8xf32>)
      outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  %empty = tensor.empty() : tensor<2x8x8xf32>
  %biased = linalg.generic {indexing_maps = [#plane, #each, #each],
      iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%scores, %biases : tensor<8x8xf32>, tensor<2x8x8xf32>) outs(%empty : tensor<2x8x8xf32>) {
  ^bb0(%score: f32, %bias: f32, %unused: f32):
    %sum = arith.addf %score, %bias : f32
    linalg.yield %sum : f32
  } -> tensor<2x8x8xf32>
  return %biased : tensor<2x8x8xf32>
}
