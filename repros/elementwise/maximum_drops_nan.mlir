// maximum gives the other operand where the first is NaN. torch's documentation promises the NaN.
//
// BUG: wrong: result 0: 1 of 3 elements differ; the worst, at [0], is 0.0
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[3],f32>, %y: !torch.vtensor<[3],f32>) -> !torch.vtensor<[3],f32> {
  %larger = torch.aten.maximum %x, %y : !torch.vtensor<[3],f32>, !torch.vtensor<[3],f32> -> !torch.vtensor<[3],f32>
  return %larger : !torch.vtensor<[3],f32>
}
