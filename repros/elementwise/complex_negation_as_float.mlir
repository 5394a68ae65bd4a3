// A complex tensor is negated by the op for floats.
//
// BUG: error: 'arith.negf' op operand #0 must be floating-point-like, but got 'complex<f32>'
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],complex<f32>>) -> !torch.vtensor<[4],complex<f32>> {
  %y = torch.aten.neg %x : !torch.vtensor<[4],complex<f32>> -> !torch.vtensor<[4],complex<f32>>
  return %y : !torch.vtensor<[4],complex<f32>>
}
