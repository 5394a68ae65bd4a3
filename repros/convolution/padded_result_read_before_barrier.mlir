// A convolution whose output width is no multiple of 16 is padded, and its result passes
// through shared memory to be trimmed. No barrier came between writing it there and copying it out, so
// a wave copied parts that another had not yet written. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/pull/19635
// FIX: https://github.com/iree-org/iree/pull/19635 after 3.1.0
// BUG(rocm): wrong: a race
// BUG(rocm): check: ds_write ds_read
// TAGS: linalg
// RUN(rocm, iree>=3.1): grep -oE 'ds_read|ds_write|s_barrier' %{isa} | xargs | FileCheck %s
// CHECK: s_barrier
// CHECK-NOT: ds_write ds_read
!image = tensor<1x6x33x16xf32>
!filter = tensor<3x3x16x64xf32>
!output = tensor<1x4x31x64xf32>
func.func @main(%image: !image, %filter: !filter) -> !output {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !output
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : !output) -> !output
  %filtered = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : !image, !filter) outs(%zeros : !output) -> !output
  return %filtered : !output
}
