// Transposing an i4 matrix with an odd number of columns took every other row's values one place early.
//
// ISSUE: https://github.com/iree-org/iree/issues/16219
// BUG(cpu): wrong: result 0: 254 of 546 elements differ; the worst, at [2, 33], is -8, expected 7
// BUG(vulkan): wrong: result 0: {{[0-9]+}} of 546 elements differ; the worst, at {{.*}}, is -128,
// TAGS: stablehlo, quantization
// NO-FILECHECK: The bug is open, and a load that starts in the middle of a byte has no one right form.
func.func @main(%packed: tensor<273xi8>) -> tensor<13x42xi8> {
  %codes = flow.tensor.bitcast %packed : tensor<273xi8> -> tensor<42x13xi4>
  %turned = stablehlo.transpose %codes, dims = [1, 0] : (tensor<42x13xi4>) -> tensor<13x42xi4>
  %wide = stablehlo.convert %turned : (tensor<13x42xi4>) -> tensor<13x42xi8>
  return %wide : tensor<13x42xi8>
}
