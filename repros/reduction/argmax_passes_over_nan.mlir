// argmax passes over a NaN, although the maximum that it belongs to is NaN.
//
// BUG: wrong: result 1: 1 of 2 elements differ; the worst, at [0], is {{[02]}}, expected 1
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
//
// On rocm the maximum is wrong too, by elementwise/maximum_drops_nan.
func.func @main(%x: !torch.vtensor<[2,4],f32>) -> (!torch.vtensor<[2],f32>, !torch.vtensor<[2],si64>) {
  %int1 = torch.constant.int 1
  %false = torch.constant.bool false
  %best, %places = torch.aten.max.dim %x, %int1, %false
      : !torch.vtensor<[2,4],f32>, !torch.int, !torch.bool -> !torch.vtensor<[2],f32>, !torch.vtensor<[2],si64>
  return %best, %places : !torch.vtensor<[2],f32>, !torch.vtensor<[2],si64>
}
