// A resource constant that counts as a splat was read as an inline one, through a null pointer.
//
// ISSUE: https://github.com/iree-org/iree/pull/24683
// FIX: https://github.com/iree-org/iree/pull/24683 after 3.11.0
// BUG: crash: Canonicalizer
// TAGS: linalg, globals
//
// The resource goes into the module as constant data, and is not turned into a fill.
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK: #util.composite
// CHECK-NEXT: dense_resource<start> : tensor<1xf32>
// CHECK-NOT: stream.cmd.fill
util.global private mutable @total = dense_resource<start> : tensor<1xf32>
func.func @main(%step: tensor<1xf32>) -> tensor<1xf32> {
  %before = util.global.load @total : tensor<1xf32>
  %after = arith.addf %before, %step : tensor<1xf32>
  util.global.store %after, @total : tensor<1xf32>
  return %after : tensor<1xf32>
}

// Four bytes of alignment, then 1.5.
{-# dialect_resources: {builtin: {start: "0x040000000000C03F"}} #-}
