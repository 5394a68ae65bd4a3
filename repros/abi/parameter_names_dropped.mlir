// The control for parameter_names: with the names dropped, the values are right and the check fails.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/1420
// EXPECT: check: sync func @main(%fc.weight
// REFERENCE: parameter_names.py
// TAGS: linalg, parameters
//
// RUN: tr -cs '[:print:]' '\n' < %vmfb | FileCheck %s
// CHECK: sync func @main(%fc.weight: tensor<3x4xf32>, %fc.bias: tensor<3x4xf32>, %x: tensor<3x4xf32>)
func.func @main(%weight: tensor<3x4xf32>, %bias: tensor<3x4xf32>, %x: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %scaled = arith.divf %x, %weight : tensor<3x4xf32>
  %shifted = arith.subf %scaled, %bias : tensor<3x4xf32>
  return %shifted : tensor<3x4xf32>
}
