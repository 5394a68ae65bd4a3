// An NCHW convolution with 63 filters did not finish compiling.
//
// ISSUE: https://github.com/iree-org/iree/issues/22947
// BUG(rocm): hang: iree-compile timed out after
// TIMEOUT: 15
// TAGS: linalg
//
// The filters are padded, so that matrix instructions can be used.
// RUN(rocm, iree>=3.10): FileCheck %s --input-file=%{isa}
// CHECK: conv_2x63x32x32
// CHECK: v_mfma_f32
func.func @main(%image: tensor<2x16x34x34xf32>, %filters: tensor<63x16x3x3xf32>) -> tensor<2x63x32x32xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x63x32x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x63x32x32xf32>) -> tensor<2x63x32x32xf32>
  %features = linalg.conv_2d_nchw_fchw ins(%image, %filters : tensor<2x16x34x34xf32>, tensor<63x16x3x3xf32>)
      outs(%zeros : tensor<2x63x32x32xf32>) -> tensor<2x63x32x32xf32>
  return %features : tensor<2x63x32x32xf32>
}
