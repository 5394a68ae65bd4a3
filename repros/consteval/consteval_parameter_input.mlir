// Const-eval tried to evaluate an expression whose input is an external parameter.
//
// ISSUE: https://github.com/iree-org/iree/issues/16338
// FIX: https://github.com/iree-org/iree/pull/16269 after 20240129.785
// BUG: error: unsupported consteval jit function input
// RUN-FLAGS: --parameters=model=%S/Inputs/positions.safetensors
// TAGS: linalg, consteval, globals, parameters
//
// The square is still hoisted, and is computed when the module loads.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: util.initializer
// CHECK: util.global.load {{.*}}@positions
// CHECK: flow.dispatch
// CHECK: util.global.store
util.global private @positions {noinline} = #stream.parameter.named<"model"::"positions"> : tensor<6x4xf32>
func.func @main(%x: tensor<6x4xf32>) -> tensor<6x4xf32> {
  %positions = util.global.load @positions : tensor<6x4xf32>
  %squared = arith.mulf %positions, %positions : tensor<6x4xf32>
  %embedded = arith.addf %squared, %x : tensor<6x4xf32>
  return %embedded : tensor<6x4xf32>
}
