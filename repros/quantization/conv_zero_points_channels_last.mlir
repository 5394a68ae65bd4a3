// The conversion of a quantized convolution to channels-last took its zero points for outputs.
//
// ISSUE: https://github.com/iree-org/iree/issues/24774
// FIX: https://github.com/iree-org/iree/pull/24780 after 3.11.0
// BUG: error: 'linalg.generic' op operand #2 must be variadic of shaped of any type values, but got 'i32'
// FLAGS: --iree-preprocessing-pass-pipeline='builtin.module(iree-preprocessing-convert-conv-to-channels-last)'
// TAGS: linalg, quantization
// TARGETS: cpu
//
// On rocm, this program also has the bug of quantization/mfma_drops_zero_points.
// RUN(iree>=3.11.0): FileCheck %s --input-file=%{ir:preprocessing}
// CHECK: ins({{.*}} : tensor<1x6x6x4xi8>, tensor<3x3x4x2xi8>, i32, i32) outs({{.*}} : tensor<1x4x4x2xi32>)
func.func @main(%image: tensor<1x4x6x6xi8>, %filter: tensor<2x4x3x3xi8>) -> tensor<1x2x4x4xi32> {
  %zeros = arith.constant dense<0> : tensor<1x2x4x4xi32>
  %image_zero = arith.constant 3 : i32
  %filter_zero = arith.constant -2 : i32
  %features = linalg.conv_2d_nchw_fchw_q
      ins(%image, %filter, %image_zero, %filter_zero : tensor<1x4x6x6xi8>, tensor<2x4x3x3xi8>, i32, i32)
      outs(%zeros : tensor<1x2x4x4xi32>) -> tensor<1x2x4x4xi32>
  return %features : tensor<1x2x4x4xi32>
}
