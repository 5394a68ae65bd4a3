// Multiplying complex<f16> by complex<f32>, as a rotary embedding does, could not be lowered.
//
// ISSUE: https://github.com/iree-org/iree/issues/17226
// FIX: https://github.com/llvm/torch-mlir/pull/3269 after 20240410.859
// BUG: error: 'complex.mul' op requires the same type for all operands
// TAGS: torch
//
// The narrow operand is widened, and the product is taken in f32.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: arith.extf {{.*}} : f16 to f32
// CHECK: complex.mul {{.*}} : complex<f32>
!pairs = !torch.vtensor<[4,8,2],f16>
!narrow = !torch.vtensor<[4,8],complex<f16>>
!wide = !torch.vtensor<[4,8],complex<f32>>
func.func @main(%pairs: !pairs, %rotation: !wide) -> !wide {
  %query = torch.aten.view_as_complex %pairs : !pairs -> !narrow
  %rotated = torch.aten.mul.Tensor %query, %rotation : !narrow, !wide -> !wide
  return %rotated : !wide
}
