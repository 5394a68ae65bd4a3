// Writing one result of a fused dispatch straight into a concatenation used the target before it existed.
//
// ISSUE: https://github.com/iree-org/iree/issues/19570
// BUG: error: does not dominate this use
// TAGS: stablehlo, in-place
func.func @main(%counts: tensor<1xi32>, %tail: tensor<1xf32>) -> (tensor<2xf32>, tensor<1xi32>) {
  %squares = stablehlo.multiply %counts, %counts : tensor<1xi32>
  %head = stablehlo.convert %squares : (tensor<1xi32>) -> tensor<1xf32>
  %doubled = stablehlo.add %tail, %tail : tensor<1xf32>
  %joined = stablehlo.concatenate %head, %doubled, dim = 0 : (tensor<1xf32>, tensor<1xf32>) -> tensor<2xf32>
  %sums = stablehlo.add %counts, %squares : tensor<1xi32>
  return %joined, %sums : tensor<2xf32>, tensor<1xi32>
}
