// A concatenation took its width from the first operand alone, so a width that only the second knows stayed dynamic.
//
// ISSUE: https://github.com/iree-org/iree/issues/20154
// FIX: https://github.com/iree-org/iree/pull/20795 after 3.4.0
// BUG: error: number of source_dims must match number of dynamic dims
// TAGS: linalg, dynamic-shapes
// RUN(iree>=3.4.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.tensor.update {{.*}} : tensor<1x3xf32> -> %{{.*}} as tensor<?x3xf32>
func.func @main(%past: tensor<?x?xf32>, %token: tensor<1x3xf32>) -> tensor<?x3xf32> {
  %keys = tensor.concat dim(0) %past, %token : (tensor<?x?xf32>, tensor<1x3xf32>) -> tensor<?x3xf32>
  return %keys : tensor<?x3xf32>
}
