// In one dispatch, a convolution wrote its sums to a buffer of each thread, and another loop added the bias to that
// buffer.
//
// ISSUE: https://github.com/iree-org/iree/issues/20536
// BUG(rocm): wrong: result 0: {{[0-9]+}} of 9 elements differ{{[\s\S]*}}a race
// FLAGS: --iree-preprocessing-pass-pipeline=builtin.module(util.func(iree-preprocessing-make-single-dispatch))
// TAGS: linalg
// NO-FILECHECK: Releases that are right have a private buffer too, for one sum.
//
// A thread reads sums that another thread wrote to its own copy, so it gets whatever its copy held. Seen on the
// emulator.
#image = affine_map<(n, f, h, w, c, kh, kw) -> (n, c, h + kh, w + kw)>
#filters = affine_map<(n, f, h, w, c, kh, kw) -> (f, c, kh, kw)>
#features = affine_map<(n, f, h, w, c, kh, kw) -> (n, f, h, w)>
#features_read = affine_map<(n, f, h, w) -> (n, f, h, w)>
#bias = affine_map<(n, f, h, w) -> (f)>
func.func @main(%image: tensor<1x1x4x4xf32>, %filters: tensor<1x1x2x2xf32>, %bias: tensor<1xf32>)
    -> tensor<1x1x3x3xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<1x1x3x3xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<1x1x3x3xf32>) -> tensor<1x1x3x3xf32>
  %features = linalg.generic {indexing_maps = [#image, #filters, #features],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image, %filters : tensor<1x1x4x4xf32>, tensor<1x1x2x2xf32>) outs(%zeros : tensor<1x1x3x3xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %term = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<1x1x3x3xf32>
  %sum_empty = tensor.empty() : tensor<1x1x3x3xf32>
  %sum = linalg.generic {indexing_maps = [#features_read, #bias, #features_read],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%features, %bias : tensor<1x1x3x3xf32>, tensor<1xf32>) outs(%sum_empty : tensor<1x1x3x3xf32>) {
  ^bb0(%a: f32, %b: f32, %out: f32):
    %next = arith.addf %a, %b : f32
    linalg.yield %next : f32
  } -> tensor<1x1x3x3xf32>
  return %sum : tensor<1x1x3x3xf32>
}
