// log_sigmoid takes the logarithm of a sigmoid that has underflowed, so it and the losses that use it are infinite.
//
// BUG: wrong: result 0: 1 of 4 elements differ; the worst, at [0], is -inf
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],f32>) -> !torch.vtensor<[4],f32> {
  %y = torch.aten.log_sigmoid %x : !torch.vtensor<[4],f32> -> !torch.vtensor<[4],f32>
  return %y : !torch.vtensor<[4],f32>
}
