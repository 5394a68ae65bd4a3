// A table computed from constants was rebuilt on every call when its only reader was a lookup inside another op's body.
//
// ISSUE: https://github.com/iree-org/iree/issues/18779
// FIX: https://github.com/iree-org/iree/pull/19062 after 20241104.1068
// BUG: check: math.sqrt
// TAGS: linalg, consteval, gather
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK-NOT: math.sqrt
// CHECK: tensor.extract
// CHECK-NOT: math.sqrt
#each = affine_map<(i) -> (i)>
func.func @main(%ids: tensor<6xi32>) -> tensor<6xf32> {
  %squares = arith.constant dense<[2.0, 3.0, 5.0, 7.0]> : tensor<4xf32>
  %empty_table = tensor.empty() : tensor<4xf32>
  %table = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%squares : tensor<4xf32>) outs(%empty_table : tensor<4xf32>) {
  ^bb0(%square: f32, %unused: f32):
    %root = math.sqrt %square : f32
    linalg.yield %root : f32
  } -> tensor<4xf32>
  %empty = tensor.empty() : tensor<6xf32>
  %found = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%ids : tensor<6xi32>) outs(%empty : tensor<6xf32>) {
  ^bb0(%id: i32, %unused: f32):
    %position = arith.index_cast %id : i32 to index
    %entry = tensor.extract %table[%position] : tensor<4xf32>
    linalg.yield %entry : f32
  } -> tensor<6xf32>
  return %found : tensor<6xf32>
}
