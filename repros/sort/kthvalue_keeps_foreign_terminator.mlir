// kthvalue becomes a top-k whose region still ends in the terminator of another dialect.
//
// BUG: error: 'tm_tensor.topk' op region block must end with a linalg_ext.yield i1!
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[3,5],f32>) -> (!torch.vtensor<[3],f32>, !torch.vtensor<[3],si64>) {
  %int2 = torch.constant.int 2
  %int1 = torch.constant.int 1
  %false = torch.constant.bool false
  %values, %places = torch.aten.kthvalue %x, %int2, %int1, %false
      : !torch.vtensor<[3,5],f32>, !torch.int, !torch.int, !torch.bool
      -> !torch.vtensor<[3],f32>, !torch.vtensor<[3],si64>
  return %values, %places : !torch.vtensor<[3],f32>, !torch.vtensor<[3],si64>
}
