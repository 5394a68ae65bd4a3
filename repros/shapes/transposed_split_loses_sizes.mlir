// Moving a transpose below an expansion into two dynamic sizes dropped the sizes, and tried to infer them.
//
// ISSUE: https://github.com/iree-org/iree/pull/23308
// FIX: https://github.com/iree-org/iree/pull/23308 after 3.10.0
// BUG: error: 'tensor.expand_shape' op invalid dimension
// TAGS: linalg, dynamic-shapes
// RUN(iree>=3.10.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: %[[SIZE:.*]] = arith.divui %{{.*}}, %[[HEADS:[a-z0-9]+]]
// CHECK: flow.tensor.reshape {{.*}} -> tensor<2x?x?xf32>{%[[HEADS]], %[[SIZE]]}
func.func @main(%tokens: tensor<2x?xf32>, %heads: index) -> tensor<2x?x?xf32> {
  %c1 = arith.constant 1 : index
  %width = tensor.dim %tokens, %c1 : tensor<2x?xf32>
  %head_size = arith.divui %width, %heads : index
  %empty = tensor.empty(%width) : tensor<?x2xf32>
  %features = linalg.transpose ins(%tokens : tensor<2x?xf32>) outs(%empty : tensor<?x2xf32>) permutation = [1, 0]
  %split = tensor.expand_shape %features [[0, 1], [2]] output_shape [%heads, %head_size, 2]
      : tensor<?x2xf32> into tensor<?x?x2xf32>
  %squares = arith.mulf %split, %split : tensor<?x?x2xf32>
  %empty_result = tensor.empty(%head_size, %heads) : tensor<2x?x?xf32>
  %by_head = linalg.transpose ins(%squares : tensor<?x?x2xf32>)
      outs(%empty_result : tensor<2x?x?xf32>) permutation = [2, 1, 0]
  return %by_head : tensor<2x?x?xf32>
}
