// A product with unaligned rows and a dynamic depth was sent to a pipeline whose padding needs static sizes.
//
// ISSUE: https://github.com/iree-org/iree/issues/20581
// FIX: https://github.com/iree-org/iree/pull/20622 after 3.3.0
// BUG(rocm): error: failed to run translation of source executable
// TIMEOUT: 15
// TAGS: linalg
// NO-FILECHECK: The fix only declines a pipeline, and the one that is taken in its place differs by release.
//
// From 3.4.0 to 3.7.1, the pipeline that it falls back to does not finish compiling.
#rows = affine_map<(m, k0, n, k1) -> (m, k0, k1)>
#columns = affine_map<(m, k0, n, k1) -> (k0, n, k1)>
#product = affine_map<(m, k0, n, k1) -> (m, n)>
func.func @main(%rows: tensor<17x?x2xf32>, %columns: tensor<?x4x2xf32>) -> tensor<17x4xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<17x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<17x4xf32>) -> tensor<17x4xf32>
  %product = linalg.generic {indexing_maps = [#rows, #columns, #product],
      iterator_types = ["parallel", "reduction", "parallel", "reduction"]}
      ins(%rows, %columns : tensor<17x?x2xf32>, tensor<?x4x2xf32>) outs(%zeros : tensor<17x4xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %term = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<17x4xf32>
  return %product : tensor<17x4xf32>
}
