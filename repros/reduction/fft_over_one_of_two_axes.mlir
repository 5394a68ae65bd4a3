// A two-dimensional StableHLO FFT was silently computed along its last axis only. It is now refused.
//
// ISSUE: https://github.com/iree-org/iree/pull/22829
// FIX: https://github.com/iree-org/iree/pull/22829 after 3.10.0
// BUG: wrong: result 0: 12 of 12 elements differ
// EXPECT(iree>=3.11): error: failed to legalize operation 'stablehlo.fft'
// TAGS: stablehlo
// NO-FILECHECK: the fix refuses the program, so there is no IR to read.
func.func @main(%image: tensor<4x4xf32>) -> tensor<4x3xcomplex<f32>> {
  %spectrum = stablehlo.fft %image, type = RFFT, length = [4, 4] : (tensor<4x4xf32>) -> tensor<4x3xcomplex<f32>>
  return %spectrum : tensor<4x3xcomplex<f32>>
}
