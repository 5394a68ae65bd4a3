// Const-eval tried to read, at compile time, a parameter that had been inlined as a tensor constant.
//
// ISSUE: https://github.com/iree-org/iree/pull/21748
// FIX: https://github.com/iree-org/iree/pull/21748 after 3.6.0
// BUG: error: runtime error in consteval: {{.*}} required module 'io_parameters' not registered
// RUN-FLAGS: --parameters=model=%S/Inputs/four_weights.safetensors
// TAGS: linalg, consteval, parameters
//
// The initialiser stays, and squares the parameter when the module loads.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: util.initializer
// CHECK: %[[SQUARES:[0-9]+]] = flow.dispatch
// CHECK: util.global.store %[[SQUARES]], @scales
util.global private @scales : tensor<4xf32>
util.initializer {
  %weights = flow.tensor.constant #flow.parameter.named<"model"::"weights"> : tensor<4xf32>
  %squares = arith.mulf %weights, %weights : tensor<4xf32>
  util.global.store %squares, @scales : tensor<4xf32>
  util.return
}
func.func @main(%values: tensor<4xf32>) -> tensor<4xf32> {
  %scales = util.global.load @scales : tensor<4xf32>
  %scaled = arith.mulf %values, %scales : tensor<4xf32>
  return %scaled : tensor<4xf32>
}
