// Two results of one dispatch, concatenated in the opposite order to the one they were computed in, came out swapped.
//
// ISSUE: https://github.com/iree-org/iree/issues/20819
// FIX: https://github.com/iree-org/iree/pull/21026 after 3.4.0
// BUG: wrong: result 0
// TAGS: torch, in-place
func.func @main(%x: !torch.vtensor<[1,2],f32>) -> !torch.vtensor<[1,2],f32> {
  %c1 = torch.constant.int 1
  %c2 = torch.constant.int 2
  %col = torch.aten.slice.Tensor %x, %c1, %c1, %c2, %c1 : !torch.vtensor<[1,2],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[1,1],f32>
  %first = torch.aten.sub.Tensor %col, %col, %c1 : !torch.vtensor<[1,1],f32>, !torch.vtensor<[1,1],f32>, !torch.int -> !torch.vtensor<[1,1],f32>
  %second = torch.aten.add.Tensor %col, %first, %c1 : !torch.vtensor<[1,1],f32>, !torch.vtensor<[1,1],f32>, !torch.int -> !torch.vtensor<[1,1],f32>
  %parts = torch.prim.ListConstruct %second, %first : (!torch.vtensor<[1,1],f32>, !torch.vtensor<[1,1],f32>) -> !torch.list<vtensor>
  %joined = torch.aten.cat %parts, %c1 : !torch.list<vtensor>, !torch.int -> !torch.vtensor<[1,2],f32>
  return %joined : !torch.vtensor<[1,2],f32>
}
