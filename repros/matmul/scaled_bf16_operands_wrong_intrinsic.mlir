// An f32 matmul of bf16 operands that were widened and then scaled was given a bf16 matrix
// instruction.
//
// ISSUE: https://github.com/iree-org/iree/issues/21802
// BUG(rocm): error: Unable to set intrinsic layouts on operation{{.*}}_BF16
// BUG(vulkan): error: failed to legalize operation 'vector.bitcast'
// TAGS: linalg
//
// The vulkan failure is another bug: a bitcast of f32 to bf16 vectors is not lowered to SPIR-V.
//
// The scaled operands are f32, and so is the matrix instruction.
// RUN(rocm, iree>=3.6): FileCheck %s --input-file=%{isa}
// CHECK-NOT: v_mfma{{.*}}bf16
// CHECK: v_{{(pk_)?}}mul_f32
// CHECK: v_mfma_f32_{{[0-9x]+}}_f32
// CHECK-NOT: v_mfma{{.*}}bf16
#rows = affine_map<(m, n, k) -> (m, k)>
#columns = affine_map<(m, n, k) -> (n, k)>
#out = affine_map<(m, n, k) -> (m, n)>
func.func @main(%lhs: tensor<64x32xbf16>, %rhs: tensor<64x32xbf16>) -> tensor<64x64xf32> {
  %scale = arith.constant dense<0.3> : tensor<64x32xf32>
  %wide_lhs = arith.extf %lhs : tensor<64x32xbf16> to tensor<64x32xf32>
  %wide_rhs = arith.extf %rhs : tensor<64x32xbf16> to tensor<64x32xf32>
  %scaled_lhs = arith.mulf %wide_lhs, %scale : tensor<64x32xf32>
  %scaled_rhs = arith.mulf %wide_rhs, %scale : tensor<64x32xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<64x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<64x64xf32>) -> tensor<64x64xf32>
  %product = linalg.generic {
      indexing_maps = [#rows, #columns, #out], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%scaled_lhs, %scaled_rhs : tensor<64x32xf32>, tensor<64x32xf32>) outs(%zeros : tensor<64x64xf32>) {
  ^bb0(%left: f32, %right: f32, %partial: f32):
    %term = arith.mulf %left, %right : f32
    %sum = arith.addf %partial, %term : f32
    linalg.yield %sum : f32
  } -> tensor<64x64xf32>
  return %product : tensor<64x64xf32>
}
