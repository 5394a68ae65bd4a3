// A dispatch was made to write straight into a cache, at an offset that is computed only after the dispatch.
//
// ISSUE: https://github.com/iree-org/iree/pull/15261
// FIX: https://github.com/iree-org/iree/pull/15261 after 20231004.665
// BUG: error: operand #5 does not dominate this use
// TAGS: linalg, in-place
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK: arith.muli %{{.*}}, %c16
// CHECK: stream.cmd.dispatch {{.*}}_4_f32
func.func @main(%past: tensor<8x4xf32>, %token: tensor<1x4xf32>, %position: index) -> tensor<8x4xf32> {
  %c0 = arith.constant 0 : index
  %cache = arith.addf %past, %past : tensor<8x4xf32>
  %key = arith.mulf %token, %token : tensor<1x4xf32>
  %written = flow.tensor.update %key, %cache[%position, %c0] : tensor<1x4xf32> -> %cache as tensor<8x4xf32>
  return %written : tensor<8x4xf32>
}
