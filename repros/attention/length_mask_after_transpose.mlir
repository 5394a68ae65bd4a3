// A transpose was moved past a mask computed from linalg.index, which then masked the other axis.
//
// ISSUE: https://github.com/iree-org/iree/pull/22248
// FIX: https://github.com/iree-org/iree/pull/22248 after 3.8.0
// BUG: wrong: result 0: 12 of 24 elements differ; the worst, at [4, 1], is -10000.0, expected 1.44
// BUG: check: _6x4
// TAGS: linalg, attention
//
// The kernel's name gives its loops. They keep their order, so that loop 1 still runs over the 4 keys.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: func.func @{{.*}}_6x4
// CHECK: %[[KEY:[0-9]+]] = linalg.index 1
// CHECK: arith.cmpi ult, %[[KEY]]
#same = affine_map<(query, key) -> (query, key)>
#scalar = affine_map<(query, key) -> ()>
func.func @main(%scores: tensor<4x6xf32>, %length: tensor<i32>) -> tensor<6x4xf32> {
  %hidden = arith.constant -1.0e4 : f32
  %empty = tensor.empty() : tensor<6x4xf32>
  %transposed = linalg.transpose ins(%scores : tensor<4x6xf32>) outs(%empty : tensor<6x4xf32>) permutation = [1, 0]
  %masked = linalg.generic {indexing_maps = [#same, #scalar, #same], iterator_types = ["parallel", "parallel"]}
      ins(%transposed, %length : tensor<6x4xf32>, tensor<i32>) outs(%empty : tensor<6x4xf32>) {
  ^bb0(%score: f32, %keys: i32, %unused: f32):
    %key = linalg.index 1 : index
    %limit = arith.index_cast %keys : i32 to index
    %visible = arith.cmpi ult, %key, %limit : index
    %kept = arith.select %visible, %score, %hidden : f32
    linalg.yield %kept : f32
  } -> tensor<6x4xf32>
  return %masked : tensor<6x4xf32>
}
