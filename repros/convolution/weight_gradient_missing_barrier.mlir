// The weight gradient of a strided 1x1 convolution sums in two nested loops. The inner one was
// pipelined with no barrier before its first write to shared memory, so on the next trip of the outer
// loop one wave overwrote the tiles that another was still reading. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/issues/22468
// FIX: https://github.com/iree-org/iree/pull/22669 after 3.8.0
// BUG(rocm): wrong: a race
// BUG(rocm): check: ds_read ds_write
// TAGS: linalg
// RUN(rocm, iree>=3.8): grep -oE 'ds_read|ds_write|s_barrier' %{isa} | xargs | FileCheck %s
// CHECK: s_barrier
// CHECK-NOT: ds_read ds_write
#image = affine_map<(f, p, q, c, n, h, w) -> (n, p + h * 2, q + w * 2, c)>
#upstream = affine_map<(f, p, q, c, n, h, w) -> (n, h, w, f)>
#weight = affine_map<(f, p, q, c, n, h, w) -> (f, p, q, c)>
!image = tensor<2x6x34x32xf32>
!upstream = tensor<2x3x17x32xf32>
!weights = tensor<32x1x1x32xf32>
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
