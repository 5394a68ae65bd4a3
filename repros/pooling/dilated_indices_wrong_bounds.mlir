// A dilated max pool with padding searches for its indices in a tensor that is too small.
//
// BUG: error: operand #1 has shape's dimension #0 to be 5, but found 3
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%image: !torch.vtensor<[1,2,3,6],f32>)
    -> (!torch.vtensor<[1,2,1,3],f32>, !torch.vtensor<[1,2,1,3],si64>) {
  %int3 = torch.constant.int 3
  %int2 = torch.constant.int 2
  %window = torch.prim.ListConstruct %int3, %int2 : (!torch.int, !torch.int) -> !torch.list<int>
  %int1 = torch.constant.int 1
  %padding = torch.prim.ListConstruct %int1, %int1 : (!torch.int, !torch.int) -> !torch.list<int>
  %dilation = torch.prim.ListConstruct %int1, %int2 : (!torch.int, !torch.int) -> !torch.list<int>
  %false = torch.constant.bool false
  %pooled, %places = torch.aten.max_pool2d_with_indices %image, %window, %window, %padding, %dilation, %false
      : !torch.vtensor<[1,2,3,6],f32>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.list<int>,
        !torch.bool -> !torch.vtensor<[1,2,1,3],f32>, !torch.vtensor<[1,2,1,3],si64>
  return %pooled, %places : !torch.vtensor<[1,2,1,3],f32>, !torch.vtensor<[1,2,1,3],si64>
}
