// On rocm, a small matmul whose result is added to another tensor becomes a kernel with no code.
//
// BUG(rocm): run-error: a wave jumps out of the code object
// TAGS: linalg, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
//
// LLVM optimises the whole kernel to `unreachable`, so its waves run off the end. Seen on the emulator.
#token = affine_map<(m, n, k) -> (m, k)>
#weights = affine_map<(m, n, k) -> (n, k)>
#product = affine_map<(m, n, k) -> (m, n)>
#product_read = affine_map<(m, n) -> (m, n)>
func.func @main(%token: tensor<2x3xf32>, %weights: tensor<4x3xf32>, %state: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x4xf32>) -> tensor<2x4xf32>
  %product = linalg.generic {indexing_maps = [#token, #weights, #product],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%token, %weights : tensor<2x3xf32>, tensor<4x3xf32>) outs(%zeros : tensor<2x4xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %term = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<2x4xf32>
  %next_state_empty = tensor.empty() : tensor<2x4xf32>
  %next_state = linalg.generic {indexing_maps = [#product_read, #product_read, #product_read],
      iterator_types = ["parallel", "parallel"]}
      ins(%product, %state : tensor<2x4xf32>, tensor<2x4xf32>) outs(%next_state_empty : tensor<2x4xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %sum = arith.addf %a, %b : f32
    %squashed = math.tanh %sum : f32
    linalg.yield %squashed : f32
  } -> tensor<2x4xf32>
  return %next_state : tensor<2x4xf32>
}
