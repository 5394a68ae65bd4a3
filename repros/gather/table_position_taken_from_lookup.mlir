// When the op that makes a table was fused into a lookup, its linalg.index gave the position in the result, not the row
// of the table.
//
// ISSUE: https://github.com/iree-org/iree/pull/20887
// FIX: https://github.com/iree-org/iree/pull/20887 after 3.4.0
// BUG: wrong: result 0: 4 of 4 elements differ; the worst, at [0]
// BUG: check: linalg.index
// TAGS: linalg, gather
// RUN(iree>=3.4.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: tensor.extract {{.*}} : tensor<8xf16>
// CHECK-NOT: linalg.index
// CHECK: arith.sitofp
#each = affine_map<(i) -> (i)>
func.func @main(%table: tensor<8xf16>, %ids: tensor<4xi32>) -> tensor<4xf32> {
  %empty_table = tensor.empty() : tensor<8xf32>
  %positioned = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%table : tensor<8xf16>) outs(%empty_table : tensor<8xf32>) {
  ^bb0(%entry: f16, %unused: f32):
    %row = linalg.index 0 : index
    %number = arith.index_cast %row : index to i32
    %position = arith.sitofp %number : i32 to f32
    %wide = arith.extf %entry : f16 to f32
    %sum = arith.addf %wide, %position : f32
    linalg.yield %sum : f32
  } -> tensor<8xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %found = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%ids : tensor<4xi32>) outs(%empty : tensor<4xf32>) {
  ^bb0(%id: i32, %unused: f32):
    %row = arith.index_cast %id : i32 to index
    %entry = tensor.extract %positioned[%row] : tensor<8xf32>
    linalg.yield %entry : f32
  } -> tensor<4xf32>
  return %found : tensor<4xf32>
}
