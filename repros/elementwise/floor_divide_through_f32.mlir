// A floor division of integers goes through f32, which rounds any quotient above 2**24.
//
// BUG: wrong: result 0: 1 of 4 elements differ; the worst, at [2], is 16777216
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],si32>, %y: !torch.vtensor<[4],si32>) -> !torch.vtensor<[4],si32> {
  %q = torch.aten.floor_divide %x, %y : !torch.vtensor<[4],si32>, !torch.vtensor<[4],si32> -> !torch.vtensor<[4],si32>
  return %q : !torch.vtensor<[4],si32>
}
