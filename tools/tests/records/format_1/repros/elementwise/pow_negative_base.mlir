// A negative base raised to a whole float exponent gives NaN.
//
// ISSUE: https://github.com/iree-org/iree/issues/19996
// BUG: wrong: result 0
// TAGS: torch
//
// The report has a constant exponent, which passes; an exponent that is an argument does not.
func.func @main(%base: !torch.vtensor<[16],f32>, %exponent: !torch.vtensor<[16],f32>) -> !torch.vtensor<[16],f32> {
  %power = torch.aten.pow.Tensor_Tensor %base, %exponent : !torch.vtensor<[16],f32>, !torch.vtensor<[16],f32> -> !torch.vtensor<[16],f32>
  return %power : !torch.vtensor<[16],f32>
}
