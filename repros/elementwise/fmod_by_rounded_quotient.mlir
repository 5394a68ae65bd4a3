// fmod subtracts a rounded quotient times the divisor, which is wrong for a large quotient and NaN for an infinite
// divisor.
//
// BUG: wrong: result 0: 2 of 3 elements differ; the worst, at [2], is nan
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[3],f32>, %y: !torch.vtensor<[3],f32>) -> !torch.vtensor<[3],f32> {
  %rest = torch.aten.fmod.Tensor %x, %y : !torch.vtensor<[3],f32>, !torch.vtensor<[3],f32> -> !torch.vtensor<[3],f32>
  return %rest : !torch.vtensor<[3],f32>
}
