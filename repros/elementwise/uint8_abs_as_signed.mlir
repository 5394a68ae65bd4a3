// abs takes a uint8 for a signed byte, so it changes every value above 128.
//
// BUG: wrong: result 0: 2 of 4 elements differ; the worst, at [3], is 1
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],ui8>) -> !torch.vtensor<[4],ui8> {
  %y = torch.aten.abs %x : !torch.vtensor<[4],ui8> -> !torch.vtensor<[4],ui8>
  return %y : !torch.vtensor<[4],ui8>
}
