// An f32 x f16 batch matmul that was compiled to flow with no target got encodings that no GPU could lower.
//
// ISSUE: https://github.com/iree-org/iree/issues/17226
// BUG(rocm): error: set_encoding' op unhandled tensor operation
// INPUT: iree-compile %s --compile-to=flow
// INPUT(iree<3.7): sed 's/batch_matmul indexing_maps.*/batch_matmul_transpose_b/' %s | iree-compile - --compile-to=flow
// TAGS: linalg, dynamic-shapes
//
// With no target known, the matmul takes its operands as they are, with no encoding.
// RUN(rocm, iree>=20240621.931): FileCheck %s --input-file=%{ir:flow}
// CHECK-NOT: {{set_encoding|flow.tensor.encode}}
// CHECK: func.func @{{.*}}batch_matmul{{.*}}f32xf16xf32
// CHECK-NOT: {{set_encoding|flow.tensor.encode}}
#rows = affine_map<(b, m, n, k) -> (b, m, k)>
#columns = affine_map<(b, m, n, k) -> (b, n, k)>
#out = affine_map<(b, m, n, k) -> (b, m, n)>
func.func @main(%x: tensor<4x?x128xf32>, %weights: tensor<4x64x128xf16>) -> tensor<4x?x64xf32> {
  %one = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %length = tensor.dim %x, %one : tensor<4x?x128xf32>
  %empty = tensor.empty(%length) : tensor<4x?x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<4x?x64xf32>) -> tensor<4x?x64xf32>
  %product = linalg.batch_matmul indexing_maps = [#rows, #columns, #out]
      ins(%x, %weights : tensor<4x?x128xf32>, tensor<4x64x128xf16>)
      outs(%zeros : tensor<4x?x64xf32>) -> tensor<4x?x64xf32>
  return %product : tensor<4x?x64xf32>
}
