// A dispatch with dynamic shapes that writes straight into a concatenation was tied to the wrong operand.
//
// ISSUE: https://github.com/iree-org/iree/pull/21060
// FIX: https://github.com/iree-org/iree/pull/21060 after 3.5.0
// BUG: error: 'stream.async.dispatch' op operand #{{[0-9]+}} must be variadic of index
// TAGS: linalg, in-place, dynamic-shapes
//
// Each dispatch has a dynamic workload, reads its own operand, and is tied to the concatenation.
// RUN(iree>=3.4): FileCheck %s --input-file=%{ir:stream}
// CHECK: stream.cmd.dispatch @{{.*}}[%
// CHECK-NEXT: ro %
// CHECK-NEXT: rw %[[JOINED:arg[0-9]+]][
// CHECK: stream.cmd.dispatch @{{.*}}[%
// CHECK-NEXT: ro %
// CHECK-NEXT: rw %[[JOINED]][
func.func @main(%past: tensor<?x4xf32>, %new: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %squares = arith.mulf %past, %past : tensor<?x4xf32>
  %negated = arith.negf %new : tensor<?x4xf32>
  %joined = tensor.concat dim(0) %squares, %negated : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  return %joined : tensor<?x4xf32>
}
