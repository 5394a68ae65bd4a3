// Folding a StableHLO reshape of a constant crashed when the constant was a resource blob.
//
// ISSUE: https://github.com/iree-org/iree/issues/22230
// FIX: https://github.com/iree-org/iree/pull/22365 after 3.8.0
// BUG: crash: StableHLOCanonicalize
// TAGS: stablehlo, consteval
//
// The oldest release has the bug too, but runs on and prints gigabytes of its memory.
// UNSUPPORTED: iree<20231004.665
//
// The reshape is folded into the type of the constant, which stays a resource.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: arith.constant dense_resource<bias> : tensor<2x1xf32>
func.func @main(%rows: tensor<2x3xf32>) -> tensor<2x3xf32> {
  %bias = stablehlo.constant dense_resource<bias> : tensor<2xf32>
  %column = stablehlo.reshape %bias : (tensor<2xf32>) -> tensor<2x1xf32>
  %spread = stablehlo.broadcast_in_dim %column, dims = [0, 1] : (tensor<2x1xf32>) -> tensor<2x3xf32>
  %shifted = stablehlo.add %rows, %spread : tensor<2x3xf32>
  return %shifted : tensor<2x3xf32>
}

// Four bytes of alignment, then 1.0 and -2.0.
{-# dialect_resources: {builtin: {bias: "0x040000000000803F000000C0"}} #-}
