// Two globals with no initial value were merged as equal constants, although their types differ.
//
// ISSUE: https://github.com/iree-org/iree/pull/14719
// FIX: https://github.com/iree-org/iree/pull/14719 after 20230815.614
// BUG: error: global type mismatch; global "steps" is 'i32' but load is 'f32'
// FLAGS: --iree-opt-const-eval=false
// TAGS: linalg, globals
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK-DAG: util.global.load {{.*}}@steps : i32
// CHECK-DAG: util.global.load {{.*}}@drift : f32
util.global private mutable @steps : i32
util.global private mutable @drift : f32
func.func @main(%counts: tensor<4xi32>, %values: tensor<4xf32>) -> (tensor<4xi32>, tensor<4xf32>) {
  %steps = util.global.load @steps : i32
  %drift = util.global.load @drift : f32
  %all_steps = flow.tensor.splat %steps : tensor<4xi32>
  %all_drifts = flow.tensor.splat %drift : tensor<4xf32>
  %left = arith.subi %all_steps, %counts : tensor<4xi32>
  %moved = arith.subf %all_drifts, %values : tensor<4xf32>
  return %left, %moved : tensor<4xi32>, tensor<4xf32>
}
