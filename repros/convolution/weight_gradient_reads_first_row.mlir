// The weight gradient of a 1x3 convolution sums over images and rows, neither of which has a window.
// im2col set its offset in the first of the two only, and read row 0 for every row. Seen on the emulator.
// Before 3.4.0 the filters and the channels of the result were swapped too, which gives the second value.
//
// ISSUE: https://github.com/iree-org/iree/issues/23706
// FIX: https://github.com/iree-org/iree/pull/23731 after 3.10.0
// BUG(rocm): wrong: result 0: 768 of 768 elements differ; the worst, at [11, 13, 0, 0], is -8.44
// BUG(rocm): wrong: result 0: 768 of 768 elements differ; the worst, at [12, 5, 0, 0], is 16.81
// BUG(rocm): check: extract_slice|transfer_read
// TAGS: linalg
//
// The read of the image computes all four of its offsets. That of the row was the constant 0.
// RUN(rocm, iree>=3.10): %compile %s --compile-to=executable-targets -o %t.mlir \
// RUN(rocm, iree>=3.10):   --mlir-print-ir-after=iree-linalg-ext-decompose-im2col 2>&1 | FileCheck %s
// CHECK: {{extract_slice|transfer_read}} %{{[a-z0-9_]+}}[{{(%[a-z0-9#]+(, )?){4}]}}{{.*}} : tensor<2x{{1|16}}x2x6xf32>
#image = affine_map<(f, c, p, q, n, h, w) -> (n, c, p + h, q + w)>
#upstream = affine_map<(f, c, p, q, n, h, w) -> (n, f, h, w)>
#weight = affine_map<(f, c, p, q, n, h, w) -> (f, c, p, q)>
!image = tensor<2x16x2x6xf32>
!upstream = tensor<2x16x2x4xf32>
!weights = tensor<16x16x1x3xf32>
func.func @main(%image: !image, %upstream: !upstream) -> !weights {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !weights
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !weights) -> !weights
  %gradient = linalg.generic {indexing_maps = [#image, #upstream, #weight],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image, %upstream : !image, !upstream) outs(%zeros : !weights) {
  ^bb0(%pixel: f32, %slope: f32, %partial: f32):
    %term = arith.mulf %pixel, %slope : f32
    %sum = arith.addf %partial, %term : f32
    linalg.yield %sum : f32
  } -> !weights
  return %gradient : !weights
}
