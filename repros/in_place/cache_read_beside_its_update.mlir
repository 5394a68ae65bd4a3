// An in-place update was scheduled to run at the same time as a dispatch that still had to read the old values.
//
// ISSUE: https://github.com/iree-org/iree/issues/14889
// FIX: https://github.com/iree-org/iree/pull/14893 after 20230815.614
// BUG: wrong: result 0: 8 of 32 elements differ
// BUG: check: stream.cmd.concurrent
// TAGS: linalg, in-place
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK: stream.cmd.execute
// CHECK-NOT: stream.cmd.concurrent
// CHECK: stream.cmd.copy {{.*}}, %c32 :
func.func @main(%values: tensor<4x8xf32>, %row: tensor<1x8xf32>) -> (tensor<4x8xf32>, tensor<4x8xf32>) {
  %c0 = arith.constant 0 : index
  %squares = arith.mulf %values, %values : tensor<4x8xf32>
  %cache = util.optimization_barrier %squares : tensor<4x8xf32>
  %before = arith.addf %cache, %values : tensor<4x8xf32>
  %after = flow.tensor.update %row, %cache[%c0, %c0] : tensor<1x8xf32> -> %cache as tensor<4x8xf32>
  return %before, %after : tensor<4x8xf32>, tensor<4x8xf32>
}
