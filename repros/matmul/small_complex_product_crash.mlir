// On rocm, a matmul of small complex matrices crashes the compiler.
//
// BUG(rocm): crash: in pass VectorizeMemrefCopyPass
// TAGS: linalg, found-here
// NO-FILECHECK: The bug is open, so there is no fix whose work could be pinned.
!complex = tensor<4x4xcomplex<f32>>
func.func @main(%lhs: !complex, %rhs: !complex) -> !complex {
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %empty = tensor.empty() : !complex
  %zeros = linalg.fill ins(%zero : complex<f32>) outs(%empty : !complex) -> !complex
  %product = linalg.matmul ins(%lhs, %rhs : !complex, !complex) outs(%zeros : !complex) -> !complex
  return %product : !complex
}
