// A conversion from real to complex was folded into a StableHLO dot, as if it only widened the type.
//
// ISSUE: https://github.com/iree-org/iree/pull/15379
// FIX: https://github.com/iree-org/iree/pull/15379 after 20231004.665
// BUG: error: expected add/mul op in the body
// TAGS: stablehlo
// TARGETS: cpu
//
// On rocm, this program also has the bug of matmul/widened_operand_copy_crash.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: ins(%{{.*}} : tensor<4x4xf32>) outs(%{{.*}} : tensor<4x4xcomplex<f32>>)
// CHECK: complex.create
// CHECK: linalg.matmul
!complex = tensor<4x4xcomplex<f32>>
func.func @main(%real: tensor<4x4xf32>, %phases: !complex) -> !complex {
  %widened = stablehlo.convert %real : (tensor<4x4xf32>) -> !complex
  %product = stablehlo.dot_general %widened, %phases, contracting_dims = [1] x [0] : (!complex, !complex) -> !complex
  return %product : !complex
}
