// A batch matmul over an odd sequence length read a tile with fewer elements than the workgroup had
// threads.
//
// ISSUE: https://github.com/iree-org/iree/issues/18601
// FIX: https://github.com/iree-org/iree/pull/18935 after 20240828.999
// BUG(rocm): error: Anchoring on transfer_read with unsupported number of elements
// TAGS: linalg
//
// From 3.2 the odd sizes are padded, and the kernel uses matrix instructions.
// RUN(rocm, iree>=3.2): FileCheck %s --input-file=%{isa}
// CHECK: matmul{{.*}}2x33x64x33
// CHECK: v_mfma_f32
func.func @main(%lhs: tensor<2x33x33xf32>, %rhs: tensor<2x33x64xf32>) -> tensor<2x33x64xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x33x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x33x64xf32>) -> tensor<2x33x64xf32>
  %product = linalg.batch_matmul ins(%lhs, %rhs : tensor<2x33x33xf32>, tensor<2x33x64xf32>)
      outs(%zeros : tensor<2x33x64xf32>) -> tensor<2x33x64xf32>
  return %product : tensor<2x33x64xf32>
}
