// A replicating pad ignores a negative amount, which crops in torch.
//
// BUG: wrong: result 0: shape [1, 1, 3, 6], expected [1, 1, 3, 4]
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%image: !torch.vtensor<[1,1,?,?],f32>) -> !torch.vtensor<[1,1,?,?],f32> {
  %int1 = torch.constant.int 1
  %int-2 = torch.constant.int -2
  %int0 = torch.constant.int 0
  %amounts = torch.prim.ListConstruct %int1, %int-2, %int0, %int0
      : (!torch.int, !torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %padded = torch.aten.replication_pad2d %image, %amounts
      : !torch.vtensor<[1,1,?,?],f32>, !torch.list<int> -> !torch.vtensor<[1,1,?,?],f32>
  return %padded : !torch.vtensor<[1,1,?,?],f32>
}
