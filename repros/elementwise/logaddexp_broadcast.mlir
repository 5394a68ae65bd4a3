// logaddexp gave the exponential of its smaller operand the shape of the result.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4509
// FIX: https://github.com/llvm/torch-mlir/pull/4509 after 3.11.0
// BUG: error: operand type 'tensor<4xf32>' and result type 'tensor<3x4xf32>' are cast incompatible
// TAGS: torch
//
// The smaller operand keeps its shape until the two are combined.
// RUN(iree>=3.11): FileCheck %s --input-file=%{ir:input}
// CHECK: ins({{.*}}tensor<3x4xf32>, tensor<4xf32>)
// CHECK: math.{{log|exp}}
func.func @main(%x: !torch.vtensor<[3,4],f32>, %y: !torch.vtensor<[4],f32>) -> !torch.vtensor<[3,4],f32> {
  %sum = torch.aten.logaddexp %x, %y : !torch.vtensor<[3,4],f32>, !torch.vtensor<[4],f32> -> !torch.vtensor<[3,4],f32>
  return %sum : !torch.vtensor<[3,4],f32>
}
