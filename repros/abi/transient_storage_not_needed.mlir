// A function that is given storage for its transients did not compile if it had no transient to put there.
//
// ISSUE: https://github.com/iree-org/iree/issues/23384
// FIX: https://github.com/iree-org/iree/pull/23392 after 3.10.0
// BUG: error: failed to legalize operation 'stream.resource.transients'
// TAGS: linalg
// RUN(iree>=3.10.0): FileCheck %s --input-file=%{ir:stream}
// CHECK-NOT: stream.resource.transients
// CHECK: util.func public @main_transients_size
// CHECK: util.return %c0 : index
func.func @main(%values: tensor<4xf32>, %scratch: !hal.buffer {iree.abi.transients}) -> tensor<4xf32> {
  %squares = arith.mulf %values, %values : tensor<4xf32>
  return %squares : tensor<4xf32>
}
