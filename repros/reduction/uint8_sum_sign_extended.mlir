// A sum of uint8 values widens them as signed bytes, so those above 127 count as negative.
//
// BUG: wrong: result 0: 1 of 1 elements differ; the worst, at [], is -52
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],ui8>) -> !torch.vtensor<[],si64> {
  %none = torch.constant.none
  %total = torch.aten.sum %x, %none : !torch.vtensor<[4],ui8>, !torch.none -> !torch.vtensor<[],si64>
  return %total : !torch.vtensor<[],si64>
}
