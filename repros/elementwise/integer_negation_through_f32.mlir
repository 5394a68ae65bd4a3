// An integer is negated by way of f32, which rounds any above 2**24.
//
// BUG: wrong: result 0: 2 of 4 elements differ; the worst, at [3], is -123456792
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],si32>) -> !torch.vtensor<[4],si32> {
  %y = torch.aten.neg %x : !torch.vtensor<[4],si32> -> !torch.vtensor<[4],si32>
  return %y : !torch.vtensor<[4],si32>
}
