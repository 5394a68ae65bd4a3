// A padded 7x7 depthwise convolution silently lost its bias.
//
// ISSUE: https://github.com/iree-org/iree/issues/19339
// FIX: https://github.com/iree-org/iree/pull/19356 after 3.0.0
// BUG: wrong: result 0
// TAGS: torch
//
// The report came through ONNX; this is the aten op that it becomes.
func.func @main(%image: !torch.vtensor<[1,8,14,14],f32>, %filters: !torch.vtensor<[8,1,7,7],f32>, %bias: !torch.vtensor<[8],f32>) -> !torch.vtensor<[1,8,14,14],f32> {
  %no = torch.constant.bool false
  %c0 = torch.constant.int 0
  %c1 = torch.constant.int 1
  %c3 = torch.constant.int 3
  %groups = torch.constant.int 8
  %zeros = torch.prim.ListConstruct %c0, %c0 : (!torch.int, !torch.int) -> !torch.list<int>
  %ones = torch.prim.ListConstruct %c1, %c1 : (!torch.int, !torch.int) -> !torch.list<int>
  %pad = torch.prim.ListConstruct %c3, %c3 : (!torch.int, !torch.int) -> !torch.list<int>
  %convolved = torch.aten.convolution %image, %filters, %bias, %ones, %pad, %ones, %no, %zeros, %groups : !torch.vtensor<[1,8,14,14],f32>, !torch.vtensor<[8,1,7,7],f32>, !torch.vtensor<[8],f32>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.bool, !torch.list<int>, !torch.int -> !torch.vtensor<[1,8,14,14],f32>
  return %convolved : !torch.vtensor<[1,8,14,14],f32>
}
