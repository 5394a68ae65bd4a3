// im2col laid each window out as the input has it, taps before channels, while the filter was flattened
// in its own order, channels before taps. So weights met the wrong samples. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/issues/20473
// FIX: https://github.com/iree-org/iree/pull/20531 after 3.3.0
// BUG(rocm): wrong: result 0: 512 of 512 elements differ; the worst, at [0, 13, 4], is 7.08
// BUG(rocm): check: input_k_perm
// TAGS: linalg
//
// im2col is told to put the input's channels before its taps.
// RUN(rocm, iree>=3.3): %compile %s --compile-to=executable-targets -o %t.mlir \
// RUN(rocm, iree>=3.3):   --mlir-print-ir-after=iree-codegen-convolution-to-igemm 2>&1 | FileCheck %s
// CHECK: iree_linalg_ext.im2col {{.*}} input_k_perm = [{{1, 0|0, 2, 1}}]
#signal = affine_map<(n, t, f, c, tap) -> (n, t + tap, c)>
#filter = affine_map<(n, t, f, c, tap) -> (c, tap, f)>
#output = affine_map<(n, t, f, c, tap) -> (n, t, f)>
!output = tensor<2x16x16xf32>
func.func @main(%signal: tensor<2x18x4xf32>, %filter: tensor<4x3x16xf32>) -> !output {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !output
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !output) -> !output
  %filtered = linalg.generic {indexing_maps = [#signal, #filter, #output],
      iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]}
      ins(%signal, %filter : tensor<2x18x4xf32>, tensor<4x3x16xf32>) outs(%zeros : !output) {
  ^bb0(%sample: f32, %weight: f32, %partial: f32):
    %term = arith.mulf %sample, %weight : f32
    %sum = arith.addf %partial, %term : f32
    linalg.yield %sum : f32
  } -> !output
  return %filtered : !output
}
