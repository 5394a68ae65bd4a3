// A complex scalar was handed to a fill as one 64-bit integer, which the host had no way to make.
//
// ISSUE: https://github.com/iree-org/iree/pull/15345
// FIX: https://github.com/iree-org/iree/pull/15345 after 20231004.665
// BUG: error: failed to legalize operation 'complex.create'
// TAGS: linalg
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK-COUNT-2: arith.bitcast %{{.*}} : f32 to i32
// CHECK: stream.cmd.dispatch {{.*}}splat_i64
func.func @main(%real: f32, %imaginary: f32) -> tensor<4xcomplex<f32>> {
  %phase = complex.create %real, %imaginary : complex<f32>
  %empty = tensor.empty() : tensor<4xcomplex<f32>>
  %phases = linalg.fill ins(%phase : complex<f32>) outs(%empty : tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return %phases : tensor<4xcomplex<f32>>
}
