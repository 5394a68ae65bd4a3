// The folder of flow.tensor.slice took a parameter for a constant whose elements it could read, and crashed.
//
// ISSUE: https://github.com/iree-org/iree/issues/24751
// FIX: https://github.com/iree-org/iree/pull/24762 after 3.11.0
// BUG: crash
// RUN-FLAGS: --parameters=model=%S/Inputs/four_weights.safetensors
// TAGS: linalg, consteval, parameters
// RUN(iree>=3.11.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: parameter.named<"model"::"weights">
// CHECK: flow.tensor.slice {{.*}} : tensor<4xf32> -> tensor<2xf32>
func.func @main(%values: tensor<2xf32>) -> tensor<2xf32> {
  %c2 = arith.constant 2 : index
  %weights = flow.tensor.constant #flow.parameter.named<"model"::"weights"> : tensor<4xf32>
  %shard = flow.tensor.slice %weights[%c2 for %c2] : tensor<4xf32> -> tensor<2xf32>
  %scaled = arith.mulf %values, %shard : tensor<2xf32>
  return %scaled : tensor<2xf32>
}
