// Choosing a matrix instruction for a complex matmul asked for the bit width of a complex type and
// crashed.
//
// ISSUE: https://github.com/iree-org/iree/pull/23790
// FIX: https://github.com/iree-org/iree/pull/23790 after 3.10.0
// BUG(rocm): crash: LLVMGPUSelectLoweringStrategyPass
// TAGS: linalg
//
// No matrix instruction takes complex numbers, so the vector unit multiplies them.
// RUN(rocm, iree>=3.10): FileCheck %s --input-file=%{isa}
// CHECK: matmul{{.*}}complex
// CHECK-NOT: v_mfma
// CHECK: v_{{(pk_)?(mul|fma)}}_f32
// CHECK-NOT: v_mfma
func.func @main(%lhs: tensor<32x32xcomplex<f32>>, %rhs: tensor<32x32xcomplex<f32>>) -> tensor<32x32xcomplex<f32>> {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %empty = tensor.empty() : tensor<32x32xcomplex<f32>>
  %zeros = linalg.fill ins(%zero : complex<f32>) outs(%empty : tensor<32x32xcomplex<f32>>) -> tensor<32x32xcomplex<f32>>
  %product = linalg.matmul ins(%lhs, %rhs : tensor<32x32xcomplex<f32>>, tensor<32x32xcomplex<f32>>)
      outs(%zeros : tensor<32x32xcomplex<f32>>) -> tensor<32x32xcomplex<f32>>
  return %product : tensor<32x32xcomplex<f32>>
}
