// On rocm, a complex matmul crashes the compiler if one operand is a real matrix that was made complex.
//
// BUG(rocm): crash: in pass VectorizeMemrefCopyPass
// TAGS: stablehlo, found-here
// NO-FILECHECK: The bug is open, so there is no fix whose work could be pinned.
!complex = tensor<4x4xcomplex<f32>>
func.func @main(%real: tensor<4x4xf32>, %phases: !complex) -> !complex {
  %zeros = stablehlo.constant dense<0.0> : tensor<4x4xf32>
  %widened = stablehlo.complex %real, %zeros : !complex
  %product = stablehlo.dot_general %widened, %phases, contracting_dims = [1] x [0] : (!complex, !complex) -> !complex
  return %product : !complex
}
