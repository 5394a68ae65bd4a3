// Parameter names must reach the module's reflection data while the arguments stay positional.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/1420
// BUG: check: sync func @main(%fc.weight
// TAGS: linalg, parameters, smoke, missing-feature
//
// The three arguments have one type and do not commute, so the values show their order.
// RUN: tr -cs '[:print:]' '\n' < %vmfb | FileCheck %s
// CHECK: sync func @main(%fc.weight: tensor<3x4xf32>, %fc.bias: tensor<3x4xf32>, %x: tensor<3x4xf32>)
func.func @main(%weight: tensor<3x4xf32> {iree.abi.name = "fc.weight"},
                %bias: tensor<3x4xf32> {iree.abi.name = "fc.bias"},
                %x: tensor<3x4xf32> {iree.abi.name = "x"}) -> tensor<3x4xf32> {
  %scaled = arith.divf %x, %weight : tensor<3x4xf32>
  %shifted = arith.subf %scaled, %bias : tensor<3x4xf32>
  return %shifted : tensor<3x4xf32>
}
