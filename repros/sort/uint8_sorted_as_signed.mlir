// A sort compares uint8 values as signed bytes, so those above 127 come first.
//
// BUG: wrong: result 0: 4 of 4 elements differ; the worst, at [3], is 6
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],ui8>) -> !torch.vtensor<[4],ui8> {
  %int1 = torch.constant.int 1
  %next = torch.aten.add.Scalar %x, %int1, %int1
      : !torch.vtensor<[4],ui8>, !torch.int, !torch.int -> !torch.vtensor<[4],ui8>
  %int0 = torch.constant.int 0
  %false = torch.constant.bool false
  %sorted, %order = torch.aten.sort %next, %int0, %false
      : !torch.vtensor<[4],ui8>, !torch.int, !torch.bool -> !torch.vtensor<[4],ui8>, !torch.vtensor<[4],si64>
  return %sorted : !torch.vtensor<[4],ui8>
}
