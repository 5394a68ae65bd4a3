// A batch matmul 24 wide was not padded to the 16 columns of its matrix instruction, so its vectors
// did not fit their layout.
//
// ISSUE: https://github.com/iree-org/iree/issues/18602
// FIX: https://github.com/iree-org/iree/pull/18632 after 20240828.999
// BUG(rocm): error: Vector shape: [{{[0-9, ]+}}] does not match the layout
// TAGS: linalg
//
// From 3.2 the width is padded, and the kernel uses matrix instructions.
// RUN(rocm, iree>=3.2): FileCheck %s --input-file=%{isa}
// CHECK: matmul{{.*}}4x16x24x24
// CHECK: v_mfma_f32
func.func @main(%lhs: tensor<4x16x24xf32>, %rhs: tensor<4x24x24xf32>) -> tensor<4x16x24xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4x16x24xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x16x24xf32>) -> tensor<4x16x24xf32>
  %product = linalg.batch_matmul ins(%lhs, %rhs : tensor<4x16x24xf32>, tensor<4x24x24xf32>)
      outs(%zeros : tensor<4x16x24xf32>) -> tensor<4x16x24xf32>
  return %product : tensor<4x16x24xf32>
}
