// renorm along a negative axis takes one norm over the whole tensor.
//
// BUG: wrong: result 0: 6 of 6 elements differ
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[2,3],f32>) -> !torch.vtensor<[2,3],f32> {
  %int2 = torch.constant.int 2
  %last = torch.constant.int -1
  %most = torch.constant.float 5.0e-01
  %scaled = torch.aten.renorm %x, %int2, %last, %most
      : !torch.vtensor<[2,3],f32>, !torch.int, !torch.int, !torch.float -> !torch.vtensor<[2,3],f32>
  return %scaled : !torch.vtensor<[2,3],f32>
}
