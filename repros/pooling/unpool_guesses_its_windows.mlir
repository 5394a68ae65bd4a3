// max_unpool2d guesses the windows from the sizes, and drops a value whose index lies outside of its guess.
//
// BUG: wrong: result 0: 8 of 144 elements differ
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%maxima: !torch.vtensor<[2,2,2,2],f32>, %places: !torch.vtensor<[2,2,2,2],si64>)
    -> !torch.vtensor<[2,2,6,6],f32> {
  %int6 = torch.constant.int 6
  %size = torch.prim.ListConstruct %int6, %int6 : (!torch.int, !torch.int) -> !torch.list<int>
  %image = torch.aten.max_unpool2d %maxima, %places, %size
      : !torch.vtensor<[2,2,2,2],f32>, !torch.vtensor<[2,2,2,2],si64>, !torch.list<int> -> !torch.vtensor<[2,2,6,6],f32>
  return %image : !torch.vtensor<[2,2,6,6],f32>
}
