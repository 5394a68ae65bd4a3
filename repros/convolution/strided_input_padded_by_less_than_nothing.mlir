// A strided convolution that leaves its input's last row unread is padded by a negative amount for the MFMA.
//
// BUG: error: 'tensor.pad' op padding must be non-negative
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%images: !torch.vtensor<[5,2,4,2],f32>, %filters: !torch.vtensor<[129,2,2,1],f32>)
    -> !torch.vtensor<[5,129,2,2],f32> {
  %none = torch.constant.none
  %int1 = torch.constant.int 1
  %ones = torch.prim.ListConstruct %int1, %int1 : (!torch.int, !torch.int) -> !torch.list<int>
  %int2 = torch.constant.int 2
  %twos = torch.prim.ListConstruct %int2, %int2 : (!torch.int, !torch.int) -> !torch.list<int>
  %features = torch.aten.conv2d %images, %filters, %none, %twos, %ones, %twos, %int1
      : !torch.vtensor<[5,2,4,2],f32>, !torch.vtensor<[129,2,2,1],f32>, !torch.none, !torch.list<int>, !torch.list<int>,
        !torch.list<int>, !torch.int -> !torch.vtensor<[5,129,2,2],f32>
  return %features : !torch.vtensor<[5,129,2,2],f32>
}
