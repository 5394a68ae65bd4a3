// A consumer was fused with a matmul although its body reads other elements of the product.
//
// ISSUE: https://github.com/iree-org/iree/pull/22708
// FIX: https://github.com/iree-org/iree/pull/22708 after 3.8.0
// BUG: error: operand #0 does not dominate this use
// FLAGS: --iree-dispatch-creation-enable-aggressive-fusion
// TAGS: linalg, gather
// RUN(iree>=3.8.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: %[[SCORES:.*]] = flow.dispatch @{{.*}}matmul{{.*}}8x8x4
// CHECK: flow.dispatch @{{.*}}(%[[SCORES]]) : (tensor<8x8xf32>)
#each = affine_map<(i, j) -> (i, j)>
func.func @main(%queries: tensor<8x4xf32>, %keys: tensor<4x8xf32>) -> tensor<8x8xf32> {
  %zeros = arith.constant dense<0.0> : tensor<8x8xf32>
  %scores = linalg.matmul ins(%queries, %keys : tensor<8x4xf32>, tensor<4x8xf32>)
      outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  %empty = tensor.empty() : tensor<8x8xf32>
  %margins = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%scores : tensor<8x8xf32>) outs(%empty : tensor<8x8xf32>) {
  ^bb0(%score: f32, %unused: f32):
    %row = linalg.index 0 : index
    %diagonal = tensor.extract %scores[%row, %row] : tensor<8x8xf32>
    %margin = arith.subf %score, %diagonal : f32
    linalg.yield %margin : f32
  } -> tensor<8x8xf32>
  return %margins : tensor<8x8xf32>
}
