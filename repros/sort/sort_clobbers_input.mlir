// Sorting keys with a payload also reordered the payload argument, which the function returns untouched.
//
// ISSUE: https://github.com/iree-org/iree/issues/24665
// BUG: wrong: result 2: 12 of 12 elements differ; the worst, at [11], is 0, expected 11
// BUG: check: readonly
// TAGS: linalg, in-place
//
// The thread disputes whether this was intended. To 3.13, a sort has only `outs`, and sorts those.
//
// The kernel only reads the keys and the payload.
// RUN(iree>=3.13): FileCheck %s --input-file=%{ir:flow}
// CHECK: func.func @{{.*}}sort{{.*}}readonly:tensor<12xf32>{{.*}}readonly:tensor<12xi32>
!keys = tensor<12xf32>
!tags = tensor<12xi32>
func.func @main(%keys: !keys, %tags: !tags) -> (!keys, !tags, !tags) {
  %no_keys = tensor.empty() : !keys
  %no_tags = tensor.empty() : !tags
  %sorted:2 =
      iree_linalg_ext.sort dimension(0) ins(%keys, %tags : !keys, !tags) outs(%no_keys, %no_tags : !keys, !tags) {
  ^bb0(%key0: f32, %key1: f32, %tag0: i32, %tag1: i32):
    %ordered = arith.cmpf ole, %key0, %key1 : f32
    iree_linalg_ext.yield %ordered : i1
  } -> !keys, !tags
  return %sorted#0, %sorted#1, %tags : !keys, !tags, !tags
}
