// In one dispatch, the gradient of a strided convolution spreads its whole input out in shared memory.
//
// ISSUE: https://github.com/iree-org/iree/issues/20710
// BUG(rocm): error: uses {{[0-9]+}} bytes of shared memory
// FLAGS: --iree-preprocessing-pass-pipeline=builtin.module(util.func(iree-preprocessing-make-single-dispatch))
// TAGS: linalg
// NO-FILECHECK: The chip's shared memory is the limit that fails, and every repro is held to it.
//
// cuda and lavapipe exceed their shared memory too. On cpu, the same dispatch exceeds the limit on a vector's size.
#spread = affine_map<(n, h, w, c, f, kh, kw) -> (n, h + kh, w + kw, f)>
#filters = affine_map<(n, h, w, c, f, kh, kw) -> (f, kh, kw, c)>
#of_image = affine_map<(n, h, w, c, f, kh, kw) -> (n, h, w, c)>
func.func @main(%gradient: tensor<2x15x23x128xbf16>, %filters: tensor<128x1x1x64xbf16>) -> tensor<2x29x45x64xf32> {
  %zero = arith.constant 0.0 : bf16
  %empty = tensor.empty() : tensor<2x29x45x128xbf16>
  %zeros = linalg.fill ins(%zero : bf16) outs(%empty : tensor<2x29x45x128xbf16>) -> tensor<2x29x45x128xbf16>
  %spread = tensor.insert_slice %gradient into %zeros[0, 0, 0, 0] [2, 15, 23, 128] [1, 2, 2, 1]
      : tensor<2x15x23x128xbf16> into tensor<2x29x45x128xbf16>
  %zero_f32 = arith.constant 0.0 : f32
  %of_image_empty = tensor.empty() : tensor<2x29x45x64xf32>
  %of_image_zeros = linalg.fill ins(%zero_f32 : f32)
      outs(%of_image_empty : tensor<2x29x45x64xf32>) -> tensor<2x29x45x64xf32>
  %of_image = linalg.generic {indexing_maps = [#spread, #filters, #of_image],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%spread, %filters : tensor<2x29x45x128xbf16>, tensor<128x1x1x64xbf16>)
      outs(%of_image_zeros : tensor<2x29x45x64xf32>) {
  ^bb0(%a: bf16, %b: bf16, %sum: f32):
    %wide_a = arith.extf %a : bf16 to f32
    %wide_b = arith.extf %b : bf16 to f32
    %term = arith.mulf %wide_a, %wide_b : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<2x29x45x64xf32>
  return %of_image : tensor<2x29x45x64xf32>
}
