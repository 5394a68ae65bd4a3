// An op that both widens and transposes the weights was folded into the matmul as a plain cast,
// which lost the transpose.
//
// ISSUE: https://github.com/iree-org/iree/pull/18901
// FIX: https://github.com/iree-org/iree/pull/18901 after 20240828.999
// BUG: wrong: result 0: 32 of 32 elements differ; the worst, at [2, 3], is -8319, expected 22036
// BUG: check: (d1, d0)
// TAGS: linalg, quantization
//
// The transposing map outlives the pass that folds casts into matmuls.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:global-optimization}
// CHECK: affine_map<(d0, d1) -> (d1, d0)>
// CHECK: arith.extsi {{.*}} : i8 to i32
// CHECK: {{linalg.matmul|"reduction"}}
#same = affine_map<(i, j) -> (i, j)>
#swapped = affine_map<(i, j) -> (j, i)>
func.func @main(%input: tensor<4x8xi32>, %weights: tensor<8x8xi8>) -> tensor<4x8xi32> {
  %zero = arith.constant 0 : i32
  %square = tensor.empty() : tensor<8x8xi32>
  %widened = linalg.generic {indexing_maps = [#same, #swapped], iterator_types = ["parallel", "parallel"]}
      ins(%weights : tensor<8x8xi8>) outs(%square : tensor<8x8xi32>) {
  ^bb0(%narrow: i8, %unused: i32):
    %wide = arith.extsi %narrow : i8 to i32
    linalg.yield %wide : i32
  } -> tensor<8x8xi32>
  %empty = tensor.empty() : tensor<4x8xi32>
  %start = linalg.fill ins(%zero : i32) outs(%empty : tensor<4x8xi32>) -> tensor<4x8xi32>
  %product = linalg.matmul ins(%input, %widened : tensor<4x8xi32>, tensor<8x8xi32>)
      outs(%start : tensor<4x8xi32>) -> tensor<4x8xi32>
  return %product : tensor<4x8xi32>
}
