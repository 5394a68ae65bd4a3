// The row maximum of a softmax came out as -0.0 for all-negative rows whose length is no multiple
// of the vector size.
//
// ISSUE: https://github.com/iree-org/iree/issues/17670
// BUG: wrong: result 0
// TAGS: linalg, attention
#score = affine_map<(row, column) -> (row, column)>
#row = affine_map<(row, column) -> (row)>
func.func @main(%scores: tensor<8x74xf32>) -> tensor<8xf32> {
  %lowest = arith.constant -3.40282347E+38 : f32
  %empty = tensor.empty() : tensor<8xf32>
  %start = linalg.fill ins(%lowest : f32) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %maxima = linalg.generic {indexing_maps = [#score, #row], iterator_types = ["parallel", "reduction"]}
      ins(%scores : tensor<8x74xf32>) outs(%start : tensor<8xf32>) {
  ^bb0(%score: f32, %so_far: f32):
    %larger = arith.maximumf %score, %so_far : f32
    linalg.yield %larger : f32
  } -> tensor<8xf32>
  return %maxima : tensor<8xf32>
}
