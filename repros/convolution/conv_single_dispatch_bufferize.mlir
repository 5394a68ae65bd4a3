// A small NCHW convolution, written as a generic and forced into one dispatch, failed bufferization.
//
// ISSUE: https://github.com/iree-org/iree/issues/21733
// BUG(rocm): error: 'memref.collapse_shape' op expected collapsed type
// FLAGS: --iree-preprocessing-pass-pipeline='builtin.module(util.func(iree-preprocessing-make-single-dispatch))'
// TAGS: linalg
//
// The result is stored as whole words. Before the bug, it was copied out of shared memory byte by byte.
// RUN(rocm, iree>=3.7): FileCheck %s --input-file=%{isa}
// CHECK: conv_10x2x14x14x{{.*}}:
// CHECK-NOT: _store_byte
// CHECK: {{global|buffer}}_store_dword
// CHECK-NOT: _store_byte
#image = affine_map<(n, f, h, w, c, i, j) -> (n, c, h + i, w + j)>
#filter = affine_map<(n, f, h, w, c, i, j) -> (f, c, i, j)>
#output = affine_map<(n, f, h, w, c, i, j) -> (n, f, h, w)>
func.func @main(%image: tensor<10x3x16x16xf32>, %filters: tensor<2x3x3x3xf32>) -> tensor<10x2x14x14xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<10x2x14x14xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<10x2x14x14xf32>) -> tensor<10x2x14x14xf32>
  %convolved = linalg.generic {indexing_maps = [#image, #filter, #output],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image, %filters : tensor<10x3x16x16xf32>, tensor<2x3x3x3xf32>) outs(%zeros : tensor<10x2x14x14xf32>) {
  ^bb0(%pixel: f32, %weight: f32, %partial: f32):
    %product = arith.mulf %pixel, %weight : f32
    %sum = arith.addf %partial, %product : f32
    linalg.yield %sum : f32
  } -> tensor<10x2x14x14xf32>
  return %convolved : tensor<10x2x14x14xf32>
}
