// On rocm, a quantized NCHW convolution is computed as if both zero points were 0.
//
// BUG(rocm): wrong: result 0: 32 of 32 elements differ; the worst, at [0, 1, 0, 1], is -9777, expected -5459
// TAGS: linalg, quantization, found-here
// REFERENCE: conv_zero_points_channels_last.py
// NO-FILECHECK: The bug is open, and subtracting before the MFMA, correcting after it or not using one would mend it.
//
// It was seen on the emulator. The generic op that subtracts the zero points is given an MFMA, which takes the place of
// its whole body. The values are exactly those of the convolution without zero points.
func.func @main(%image: tensor<1x4x6x6xi8>, %filter: tensor<2x4x3x3xi8>) -> tensor<1x2x4x4xi32> {
  %zeros = arith.constant dense<0> : tensor<1x2x4x4xi32>
  %image_zero = arith.constant 3 : i32
  %filter_zero = arith.constant -2 : i32
  %features = linalg.conv_2d_nchw_fchw_q
      ins(%image, %filter, %image_zero, %filter_zero : tensor<1x4x6x6xi8>, tensor<2x4x3x3xi8>, i32, i32)
      outs(%zeros : tensor<1x2x4x4xi32>) -> tensor<1x2x4x4xi32>
  return %features : tensor<1x2x4x4xi32>
}
