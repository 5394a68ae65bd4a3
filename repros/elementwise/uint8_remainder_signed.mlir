// The remainder of uint8 values is a signed one.
//
// BUG: wrong: result 0: 3 of 4 elements differ; the worst, at [1], is 44
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],ui8>, %y: !torch.vtensor<[4],ui8>) -> !torch.vtensor<[4],ui8> {
  %rest = torch.aten.remainder.Tensor %x, %y
      : !torch.vtensor<[4],ui8>, !torch.vtensor<[4],ui8> -> !torch.vtensor<[4],ui8>
  return %rest : !torch.vtensor<[4],ui8>
}
