// A matmul whose 49 rows are no multiple of 16 was compiled without matrix instructions.
//
// ISSUE: https://github.com/iree-org/iree/issues/19864
// FIX: https://github.com/iree-org/iree/pull/19884 after 3.1.0
// BUG(rocm): check: v_mfma
// TAGS: linalg
// RUN(rocm): FileCheck %s --input-file=%{isa}
// CHECK: matmul{{.*}}49x64x64
// CHECK: v_mfma
func.func @main(%lhs: tensor<49x64xf32>, %rhs: tensor<64x64xf32>) -> tensor<49x64xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<49x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<49x64xf32>) -> tensor<49x64xf32>
  %product = linalg.matmul ins(%lhs, %rhs : tensor<49x64xf32>, tensor<64x64xf32>)
      outs(%zeros : tensor<49x64xf32>) -> tensor<49x64xf32>
  return %product : tensor<49x64xf32>
}
