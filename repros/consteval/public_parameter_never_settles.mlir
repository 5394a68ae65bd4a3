// A public global that nothing loads was reported as changed on every round, so folding never reached a fixed point.
//
// ISSUE: https://github.com/iree-org/iree/pull/24278
// FIX: https://github.com/iree-org/iree/pull/24278 after 3.11.0
// BUG: error: maximum iteration count exceeded in fixed point pipeline
// RUN-FLAGS: --parameters=model=%S/Inputs/four_weights.safetensors
// TAGS: linalg, globals, parameters
//
// Folding settles with the public global in place, and a private one for the function to load.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: util.global public @weights
// CHECK: util.global private @[[OWN:[a-z0-9_]+]] {{.*}}parameter.named<"model"::"weights">
// CHECK: util.global.load {{.*}}@[[OWN]]
util.global public @weights = #flow.parameter.named<"model"::"weights"> : tensor<4xf32>
func.func @main(%values: tensor<4xf32>) -> tensor<4xf32> {
  %weights = flow.tensor.constant #flow.parameter.named<"model"::"weights"> : tensor<4xf32>
  %scaled = arith.mulf %values, %weights : tensor<4xf32>
  return %scaled : tensor<4xf32>
}
