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
func.func @main(%pairs: !torch.vtensor<[4,8,2],f16>, %rotation: !torch.vtensor<[4,8],complex<f32>>) -> !torch.vtensor<[4,8],complex<f32>> {
  %query = torch.aten.view_as_complex %pairs : !torch.vtensor<[4,8,2],f16> -> !torch.vtensor<[4,8],complex<f16>>
  %rotated = torch.aten.mul.Tensor %query, %rotation : !torch.vtensor<[4,8],complex<f16>>, !torch.vtensor<[4,8],complex<f32>> -> !torch.vtensor<[4,8],complex<f32>>
  return %rotated : !torch.vtensor<[4,8],complex<f32>>
}
