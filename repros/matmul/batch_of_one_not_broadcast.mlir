// A matmul of two tensors of rank 3 became a bmm even where one batch had to be broadcast.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4404
// FIX: https://github.com/llvm/torch-mlir/pull/4404 after 3.9.0
// BUG: error: operand #1 has shape's dimension #0 to be 1, but found 3
// TAGS: torch
//
// The single batch is broadcast to three.
// RUN(iree>=3.9): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.batch_matmul ins({{.*}}tensor<3x4x8xf32>, tensor<3x8x5xf32>)
func.func @main(%rows: !torch.vtensor<[1,4,8],f32>, %columns: !torch.vtensor<[3,8,5],f32>)
    -> !torch.vtensor<[3,4,5],f32> {
  %product = torch.aten.matmul %rows, %columns
      : !torch.vtensor<[1,4,8],f32>, !torch.vtensor<[3,8,5],f32> -> !torch.vtensor<[3,4,5],f32>
  return %product : !torch.vtensor<[3,4,5],f32>
}
