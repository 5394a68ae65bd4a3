// A linear layer refused an input with no batch axis.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3391
// FIX: https://github.com/llvm/torch-mlir/pull/3391 after 20240410.859
// BUG: error: failed to legalize operation 'torch.aten.linear'
// TAGS: torch
//
// The layer is a product of a vector and a matrix.
// RUN(iree>=20240410.859): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.vecmat ins({{.*}}tensor<8xf32>, tensor<8x4xf32>)
func.func @main(%x: !torch.vtensor<[8],f32>, %weight: !torch.vtensor<[4,8],f32>, %bias: !torch.vtensor<[4],f32>)
    -> !torch.vtensor<[4],f32> {
  %y = torch.aten.linear %x, %weight, %bias
      : !torch.vtensor<[8],f32>, !torch.vtensor<[4,8],f32>, !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>
  return %y : !torch.vtensor<[4],f32>
}
