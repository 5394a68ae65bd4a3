// A padded convolution of five channels did not finish compiling.
//
// ISSUE: https://github.com/iree-org/iree/issues/22551
// BUG(rocm): hang: iree-compile timed out after
// TIMEOUT: 15
// TAGS: linalg
//
// The channels are padded, so that matrix instructions can be used.
// RUN(rocm, iree>=3.8): FileCheck %s --input-file=%{isa}
// CHECK: conv_2x33x33x64x3x3x5
// CHECK: v_mfma_f32
#padded = affine_map<(n, h, w, f, kh, kw, c) -> (n, h + kh, w + kw, c)>
#filters = affine_map<(n, h, w, f, kh, kw, c) -> (f, kh, kw, c)>
#features = affine_map<(n, h, w, f, kh, kw, c) -> (n, h, w, f)>
#features_read = affine_map<(n, h, w, f) -> (n, h, w, f)>
func.func @main(%image: tensor<2x33x33x5xbf16>, %filters: tensor<64x3x3x5xbf16>) -> tensor<2x33x33x64xbf16> {
  %border = arith.constant 0.0 : bf16
  %padded = tensor.pad %image low[0, 1, 1, 0] high[0, 1, 1, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %border : bf16
  } : tensor<2x33x33x5xbf16> to tensor<2x35x35x5xbf16>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x33x33x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x33x33x64xf32>) -> tensor<2x33x33x64xf32>
  %features = linalg.generic {indexing_maps = [#padded, #filters, #features],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%padded, %filters : tensor<2x35x35x5xbf16>, tensor<64x3x3x5xbf16>) outs(%zeros : tensor<2x33x33x64xf32>) {
  ^bb0(%a: bf16, %b: bf16, %sum: f32):
    %wide_a = arith.extf %a : bf16 to f32
    %wide_b = arith.extf %b : bf16 to f32
    %term = arith.mulf %wide_a, %wide_b : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<2x33x33x64xf32>
  %narrow_empty = tensor.empty() : tensor<2x33x33x64xbf16>
  %narrow = linalg.generic {indexing_maps = [#features_read, #features_read],
      iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%features : tensor<2x33x33x64xf32>) outs(%narrow_empty : tensor<2x33x33x64xbf16>) {
  ^bb0(%a: f32, %out: bf16):
    %short = arith.truncf %a : f32 to bf16
    linalg.yield %short : bf16
  } -> tensor<2x33x33x64xbf16>
  return %narrow : tensor<2x33x33x64xbf16>
}
