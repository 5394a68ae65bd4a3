// An argument that a matmul accumulates onto is overwritten, although the function also returns its old value.
//
// ISSUE: https://github.com/iree-org/iree/issues/16168
// BUG: wrong: result 1
// BUG: wrong: argument 2
// TAGS: linalg, in-place
//
// On the emulator, 3.2.0 has it for rocm alone: the dispatch binds argument 2 for writing, with no copy.
//
// The releases that pass have no fix: data tiling happens to copy the accumulator there.
func.func @main(%a: tensor<3x5xf32>, %b: tensor<5x4xf32>, %start: tensor<3x4xf32>) -> (tensor<3x4xf32>, tensor<3x4xf32>) {
  %sum = linalg.matmul ins(%a, %b : tensor<3x5xf32>, tensor<5x4xf32>) outs(%start : tensor<3x4xf32>) -> tensor<3x4xf32>
  return %sum, %start : tensor<3x4xf32>, tensor<3x4xf32>
}
