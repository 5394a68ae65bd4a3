// Writing one result of a fused dispatch straight into a concatenation used the target before it existed.
//
// ISSUE: https://github.com/iree-org/iree/issues/19570
// FIX: https://github.com/iree-org/iree/pull/21026 after 3.4.0
// BUG: error: does not dominate this use
// TAGS: stablehlo, in-place
//
// Both parts are still written straight into the concatenation.
// RUN(iree>=3.4): FileCheck %s --input-file=%{ir:stream}
// CHECK: rw %[[JOINED:arg[0-9]+]][{{.*}}<external>
// CHECK: rw %[[JOINED]][
// CHECK: stream.tensor.export {{.*}} : tensor<2xf32>
func.func @main(%counts: tensor<1xi32>, %tail: tensor<1xf32>) -> (tensor<2xf32>, tensor<1xi32>) {
  %squares = stablehlo.multiply %counts, %counts : tensor<1xi32>
  %head = stablehlo.convert %squares : (tensor<1xi32>) -> tensor<1xf32>
  %doubled = stablehlo.add %tail, %tail : tensor<1xf32>
  %joined = stablehlo.concatenate %head, %doubled, dim = 0 : (tensor<1xf32>, tensor<1xf32>) -> tensor<2xf32>
  %sums = stablehlo.add %counts, %squares : tensor<1xi32>
  return %joined, %sums : tensor<2xf32>, tensor<1xi32>
}
