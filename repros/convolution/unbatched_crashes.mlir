// A convolution crashes the compiler if its input has no batch axis, which torch allows.
//
// BUG: crash: iree-compile crashed in pass ConvertTorchToLinalg
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%volume: !torch.vtensor<[1,4,4,4],f32>, %filters: !torch.vtensor<[2,1,2,2,2],f32>)
    -> !torch.vtensor<[2,3,3,3],f32> {
  %none = torch.constant.none
  %int1 = torch.constant.int 1
  %ones = torch.prim.ListConstruct %int1, %int1, %int1 : (!torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %int0 = torch.constant.int 0
  %zeros = torch.prim.ListConstruct %int0, %int0, %int0 : (!torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %features = torch.aten.conv3d %volume, %filters, %none, %ones, %zeros, %ones, %int1
      : !torch.vtensor<[1,4,4,4],f32>, !torch.vtensor<[2,1,2,2,2],f32>, !torch.none, !torch.list<int>,
        !torch.list<int>, !torch.list<int>, !torch.int -> !torch.vtensor<[2,3,3,3],f32>
  return %features : !torch.vtensor<[2,3,3,3],f32>
}
