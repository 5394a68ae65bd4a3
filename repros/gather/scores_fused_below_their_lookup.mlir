// A producer was moved down into a reduction's dispatch, past a lookup that reads it from inside its body.
//
// ISSUE: https://github.com/iree-org/iree/issues/23339
// FIX: https://github.com/iree-org/iree/pull/23475 after 3.10.0
// BUG: error: operand #0 does not dominate this use
// FLAGS: --iree-dispatch-creation-enable-aggressive-fusion
// TAGS: linalg, gather
// RUN(iree>=3.10.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.dispatch @{{.*}} : (tensor<{{4x8|32}}xf32>) -> {{.*}}tensor<{{4x8|32}}xf32>
// CHECK: flow.dispatch @{{.*}} : (tensor<4x8xf32>, tensor<4xi32>) -> tensor<4xf32>
#each = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#list = affine_map<(i) -> (i)>
func.func @main(%logits: tensor<4x8xf32>, %labels: tensor<4xi32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %scores = math.exp %logits : tensor<4x8xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %picked = linalg.generic {indexing_maps = [#list, #list], iterator_types = ["parallel"]}
      ins(%labels : tensor<4xi32>) outs(%empty : tensor<4xf32>) {
  ^bb0(%label: i32, %unused: f32):
    %row = linalg.index 0 : index
    %column = arith.index_cast %label : i32 to index
    %score = tensor.extract %scores[%row, %column] : tensor<4x8xf32>
    linalg.yield %score : f32
  } -> tensor<4xf32>
  %zeros = arith.constant dense<0.0> : tensor<4xf32>
  %totals = linalg.generic {indexing_maps = [#each, #row], iterator_types = ["parallel", "reduction"]}
      ins(%scores : tensor<4x8xf32>) outs(%zeros : tensor<4xf32>) {
  ^bb0(%score: f32, %partial: f32):
    %sum = arith.addf %partial, %score : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  return %picked, %totals : tensor<4xf32>, tensor<4xf32>
}
