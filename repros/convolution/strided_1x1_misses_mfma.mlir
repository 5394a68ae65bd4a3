// A 1x1 convolution with a stride of 2, which is a matmul of every other pixel, was compiled
// without matrix instructions.
//
// ISSUE: https://github.com/iree-org/iree/issues/20600
// FIX: https://github.com/iree-org/iree/pull/20607 after 3.3.0
// BUG(rocm): check: v_mfma
// TAGS: linalg
// RUN(rocm): FileCheck %s --input-file=%{isa}
// CHECK: v_mfma_f32_{{[0-9x]+_?}}bf16
func.func @main(%image: tensor<2x16x16x32xbf16>, %filter: tensor<32x1x1x32xbf16>) -> tensor<2x8x8x32xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x8x8x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x8x8x32xf32>) -> tensor<2x8x8x32xf32>
  %features = linalg.generic {
      indexing_maps = [affine_map<(b, y, x, f, i, j, c) -> (b, y * 2 + i, x * 2 + j, c)>,
                       affine_map<(b, y, x, f, i, j, c) -> (f, i, j, c)>,
                       affine_map<(b, y, x, f, i, j, c) -> (b, y, x, f)>],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image, %filter : tensor<2x16x16x32xbf16>, tensor<32x1x1x32xbf16>) outs(%zeros : tensor<2x8x8x32xf32>) {
  ^bb0(%pixel: bf16, %weight: bf16, %partial: f32):
    %wide_pixel = arith.extf %pixel : bf16 to f32
    %wide_weight = arith.extf %weight : bf16 to f32
    %term = arith.mulf %wide_pixel, %wide_weight : f32
    %sum = arith.addf %partial, %term : f32
    linalg.yield %sum : f32
  } -> tensor<2x8x8x32xf32>
  return %features : tensor<2x8x8x32xf32>
}
