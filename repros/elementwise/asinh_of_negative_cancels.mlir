// On cpu, asinh adds a negative value to the root of its square, which cancels, and takes the logarithm of that.
//
// BUG: wrong: result 0: 2 of 3 elements differ; the worst, at [0], is -inf
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[3],f32>) -> !torch.vtensor<[3],f32> {
  %y = torch.aten.asinh %x : !torch.vtensor<[3],f32> -> !torch.vtensor<[3],f32>
  return %y : !torch.vtensor<[3],f32>
}
