// Folding a collapse of an expansion dropped every dimension of a group of trailing ones, which left the group empty.
//
// ISSUE: https://github.com/iree-org/iree/pull/21677
// FIX: https://github.com/iree-org/iree/pull/21677 after 3.6.0
// BUG: error: expected collapsed rank (2) to equal the number of reassociation maps (1)
// TAGS: linalg
// RUN(iree>=3.6.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.tensor.reshape {{.*}} : tensor<12x1xf32> -> tensor<12xf32>
// CHECK-NOT: 3x4x1
func.func @main(%column: tensor<12x1xf32>) -> tensor<3x4xf32> {
  %pixels = tensor.expand_shape %column [[0, 1], [2, 3]] output_shape [3, 4, 1, 1]
      : tensor<12x1xf32> into tensor<3x4x1x1xf32>
  %rows = tensor.collapse_shape %pixels [[0], [1, 2, 3]] : tensor<3x4x1x1xf32> into tensor<3x4xf32>
  %squares = arith.mulf %rows, %rows : tensor<3x4xf32>
  return %squares : tensor<3x4xf32>
}
