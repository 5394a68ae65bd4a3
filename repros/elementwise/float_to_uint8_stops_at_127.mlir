// A cast from float to uint8 is a signed one, so the upper half of the range is lost.
//
// BUG: wrong: result 0: 2 of 4 elements differ; the worst, at [3], is 127
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],f32>) -> !torch.vtensor<[4],ui8> {
  %uint8 = torch.constant.int 0
  %false = torch.constant.bool false
  %none = torch.constant.none
  %y = torch.aten.to.dtype %x, %uint8, %false, %false, %none
      : !torch.vtensor<[4],f32>, !torch.int, !torch.bool, !torch.bool, !torch.none -> !torch.vtensor<[4],ui8>
  return %y : !torch.vtensor<[4],ui8>
}
