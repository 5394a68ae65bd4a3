// The StableHLO rewrite that looks for a top-k crashed on an argsort whose sorted keys have no user.
//
// ISSUE: https://github.com/iree-org/iree/pull/14794
// FIX: https://github.com/iree-org/iree/pull/14794 after 20230815.614
// BUG: crash
// TAGS: stablehlo
//
// On rocm, releases up to 3.3.0 also have the race of sort/every_thread_sorts_every_row, seen on the emulator.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-NOT: iree_linalg_ext.topk
// CHECK: iree_linalg_ext.sort {{.*}}tensor<2x8xf32>, tensor<2x8xi32>
// CHECK: arith.cmpf ogt
func.func @main(%scores: tensor<2x8xf32>) -> tensor<2x8xi32> {
  %positions = stablehlo.iota dim = 1 : tensor<2x8xi32>
  %unused, %ranking = "stablehlo.sort"(%scores, %positions) ({
  ^bb0(%left: tensor<f32>, %right: tensor<f32>, %left_position: tensor<i32>, %right_position: tensor<i32>):
    %before = stablehlo.compare GT, %left, %right : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %before : tensor<i1>
  }) {dimension = 1 : i64, is_stable = true} : (tensor<2x8xf32>, tensor<2x8xi32>) -> (tensor<2x8xf32>, tensor<2x8xi32>)
  return %ranking : tensor<2x8xi32>
}
