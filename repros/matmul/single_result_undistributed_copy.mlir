// A matmul with a single result element left a copy in shared memory that no thread owned.
//
// ISSUE: https://github.com/iree-org/iree/issues/20889
// BUG(rocm): error: 'memref.copy' op write affecting operations on shared resources
// TAGS: linalg
//
// The result is written by one store.
// RUN(rocm, iree>=3.6): FileCheck %s --input-file=%{isa}
// CHECK: {{matmul.*1x1x2|matvec_like_2_}}
// CHECK: {{buffer|global}}_store_dword
// CHECK-NOT: {{buffer|global}}_store_
func.func @main(%lhs: tensor<1x2xf32>, %rhs: tensor<2x1xf32>) -> tensor<1x1xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x1xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x1xf32>) -> tensor<1x1xf32>
  %product = linalg.matmul ins(%lhs, %rhs : tensor<1x2xf32>, tensor<2x1xf32>)
      outs(%zeros : tensor<1x1xf32>) -> tensor<1x1xf32>
  return %product : tensor<1x1xf32>
}
