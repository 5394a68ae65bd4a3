// Of the ranges that util.assume.int allowed for a value, a leading zero was dropped, so a test for
// zero was folded away.
//
// ISSUE: https://github.com/iree-org/iree/pull/19252
// FIX: https://github.com/iree-org/iree/pull/19252 after 3.0.0
// BUG: wrong: result 0: 4 of 4 elements differ; the worst, at [0], is -1.0845224, expected 1.5409961
// BUG: check: flow.tensor.load
// TAGS: linalg, dynamic-shapes
//
// The position is still read on the host and compared with zero.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.tensor.load {{.*}} : tensor<i32>
// CHECK: arith.cmpi {{ugt|sgt|ne}}, %{{.*}}, %c0
func.func @main(%fresh: tensor<4xf32>, %cached: tensor<4xf32>, %position: tensor<i32>) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %loaded = tensor.extract %position[] : tensor<i32>
  %index = arith.index_cast %loaded : i32 to index
  %offset = util.assume.int %index[<umin = 0, umax = 0>, <umin = 4, umax = 4>] : index
  %has_past = arith.cmpi ugt, %offset, %c0 : index
  %chosen = arith.select %has_past, %cached, %fresh : tensor<4xf32>
  return %chosen : tensor<4xf32>
}
