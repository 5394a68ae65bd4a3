// An elementwise op was fused into a consumer that also reads the op's whole result from inside its body.
//
// ISSUE: https://github.com/iree-org/iree/issues/19947
// FIX: https://github.com/iree-org/iree/pull/19977 after 3.2.0
// BUG: error: operand #0 does not dominate this use
// TAGS: linalg, gather
// RUN(iree>=3.2.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: %[[SQUARES:.*]] = flow.dispatch @{{.*}} -> tensor<8xf32>
// CHECK-NEXT: flow.dispatch @{{.*}}(%[[SQUARES]]) : (tensor<8xf32>)
#each = affine_map<(i) -> (i)>
func.func @main(%values: tensor<8xf32>) -> tensor<8xf32> {
  %last = arith.constant 7 : index
  %squares = arith.mulf %values, %values : tensor<8xf32>
  %empty = tensor.empty() : tensor<8xf32>
  %symmetric = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%squares : tensor<8xf32>) outs(%empty : tensor<8xf32>) {
  ^bb0(%square: f32, %unused: f32):
    %position = linalg.index 0 : index
    %opposite = arith.subi %last, %position : index
    %mirrored = tensor.extract %squares[%opposite] : tensor<8xf32>
    %difference = arith.subf %square, %mirrored : f32
    linalg.yield %difference : f32
  } -> tensor<8xf32>
  return %symmetric : tensor<8xf32>
}
