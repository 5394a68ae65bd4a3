// The StableHLO rewrite that turns a product with a mask into a select used a dialect that was not loaded.
//
// ISSUE: https://github.com/iree-org/iree/issues/16345
// FIX: https://github.com/iree-org/iree/pull/17444 after 20240410.859
// BUG: crash: shape.shape_of
// TAGS: stablehlo
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: arith.cmpf ogt
// CHECK-NOT: arith.mulf
// CHECK: arith.select
func.func @main(%scores: tensor<2x4xf32>, %limits: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %above = stablehlo.compare GT, %scores, %limits : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2x4xi1>
  %mask = stablehlo.convert %above : (tensor<2x4xi1>) -> tensor<2x4xf32>
  %kept = stablehlo.multiply %scores, %mask : tensor<2x4xf32>
  return %kept : tensor<2x4xf32>
}
