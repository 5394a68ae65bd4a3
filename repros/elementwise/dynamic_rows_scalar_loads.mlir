// An elementwise op with a dynamic number of rows loaded one element at a time, though the length
// of a row was static.
//
// ISSUE: https://github.com/iree-org/iree/pull/19850
// FIX: https://github.com/iree-org/iree/pull/19850 after 3.1.0
// BUG(rocm): check: _load_dwordx4
// TAGS: linalg, dynamic-shapes
// RUN(rocm): FileCheck %s --input-file=%{isa}
// CHECK-COUNT-2: {{global|buffer}}_load_dwordx4
// CHECK: v_{{(pk_)?}}mul_f32
// CHECK: {{global|buffer}}_store_dwordx4
#each = affine_map<(row, column) -> (row, column)>
#column = affine_map<(row, column) -> (column)>
func.func @main(%tokens: tensor<?x1024xf32>, %gain: tensor<1024xf32>) -> tensor<?x1024xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %tokens, %c0 : tensor<?x1024xf32>
  %empty = tensor.empty(%rows) : tensor<?x1024xf32>
  %scaled = linalg.generic {indexing_maps = [#each, #column, #each], iterator_types = ["parallel", "parallel"]}
      ins(%tokens, %gain : tensor<?x1024xf32>, tensor<1024xf32>) outs(%empty : tensor<?x1024xf32>) {
  ^bb0(%element: f32, %factor: f32, %unused: f32):
    %product = arith.mulf %element, %factor : f32
    linalg.yield %product : f32
  } -> tensor<?x1024xf32>
  return %scaled : tensor<?x1024xf32>
}
