// The tile of 41 filters was padded under a guard for empty slices, which chose between two private
// buffers. The read of the chosen one was hoisted out of the loop that refills it, so the first tap's
// weights served for all nine. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/pull/23140
// FIX: https://github.com/iree-org/iree/pull/23140 after 3.10.0
// BUG(rocm): wrong: result 0: 6765 of 6765 elements differ; the worst, at [0, 0, 20, 16], is 33.63
// BUG(rocm): check: llvm.select
// TAGS: linalg
//
// The kernel does not choose between private buffers, which are in address space 5.
// RUN(rocm, iree>=3.7): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: llvm.func @{{.*}}conv_{{(1x)?}}5x33x41
// CHECK-NOT: llvm.select {{.*}}ptr<5>
// CHECK: rocdl.mfma
!image = tensor<1x7x35x16xf32>
!filter = tensor<3x3x16x41xf32>
!output = tensor<1x5x33x41xf32>
func.func @main(%image: !image, %filter: !filter) -> !output {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !output
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !output) -> !output
  %filtered = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : !image, !filter) outs(%zeros : !output) -> !output
  return %filtered : !output
}
