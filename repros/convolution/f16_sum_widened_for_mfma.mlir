// A convolution that sums in f16 was given a matrix instruction that sums in f32, with nothing to convert between
// them.
//
// ISSUE: https://github.com/iree-org/iree/issues/19532
// FIX: https://github.com/iree-org/iree/pull/19669 after 3.1.0
// BUG(rocm): error: 'vector.transfer_write' op write affecting operations on shared resources are restricted
// BUG(rocm, iree>=3.12): error: 'func.func' op failed to distribute
// TAGS: linalg
// NO-FILECHECK: It fails again on the newest release, and either pipeline would mend it.
//
// From 3.12.0 on, it fails in another pipeline, which cannot distribute it.
func.func @main(%image: tensor<2x18x18x64xf16>, %filters: tensor<3x3x64x64xf16>) -> tensor<2x16x16x64xf16> {
  %zero = arith.constant 0.0 : f16
  %empty = tensor.empty() : tensor<2x16x16x64xf16>
  %zeros = linalg.fill ins(%zero : f16) outs(%empty : tensor<2x16x16x64xf16>) -> tensor<2x16x16x64xf16>
  %features = linalg.conv_2d_nhwc_hwcf ins(%image, %filters : tensor<2x18x18x64xf16>, tensor<3x3x64x64xf16>)
      outs(%zeros : tensor<2x16x16x64xf16>) -> tensor<2x16x16x64xf16>
  return %features : tensor<2x16x16x64xf16>
}
