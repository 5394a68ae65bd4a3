// im2col worked out the number of windows from the size of the input. The stride leaves the last column
// of this image unread, so it counted 4 to a row, not 3, and took the wrong ones. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/issues/23786
// FIX: https://github.com/iree-org/iree/pull/23784 after 3.11.0
// BUG(rocm): wrong: result 0: 1536 of 2304 elements differ; the worst, at [13, 2, 2, 5], is -18.49
// BUG(rocm): check: output_sizes
// TAGS: linalg
//
// im2col is given the number of windows, 3 by 3.
// RUN(rocm, iree>=3.11): %compile %s --compile-to=executable-targets -o %t.mlir \
// RUN(rocm, iree>=3.11):   --mlir-print-ir-after=iree-codegen-convolution-to-igemm 2>&1 | FileCheck %s
// CHECK: iree_linalg_ext.im2col {{.*}} output_sizes = [{{.*}}[3], [3]
#image = affine_map<(f, p, q, c, n, h, w) -> (n, p + h * 2, q + w * 2, c)>
#upstream = affine_map<(f, p, q, c, n, h, w) -> (n, h, w, f)>
#weight = affine_map<(f, p, q, c, n, h, w) -> (f, p, q, c)>
!image = tensor<2x10x10x16xf32>
!upstream = tensor<2x4x4x16xf32>
!weights = tensor<16x3x3x16xf32>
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
