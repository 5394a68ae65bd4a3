// A roll by more than the length of its axis does not wrap around, and leaves the tensor as it is.
// It is not run on rocm, where the hip driver of 3.10.0 waits forever to free an empty buffer on the emulator.
//
// BUG: wrong: result 0: 5 of 5 elements differ; the worst, at [0], is 0.0
// TARGETS: cpu
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[5],f32>) -> !torch.vtensor<[5],f32> {
  %int7 = torch.constant.int 7
  %by = torch.prim.ListConstruct %int7 : (!torch.int) -> !torch.list<int>
  %int0 = torch.constant.int 0
  %axes = torch.prim.ListConstruct %int0 : (!torch.int) -> !torch.list<int>
  %y = torch.aten.roll %x, %by, %axes
      : !torch.vtensor<[5],f32>, !torch.list<int>, !torch.list<int> -> !torch.vtensor<[5],f32>
  return %y : !torch.vtensor<[5],f32>
}
