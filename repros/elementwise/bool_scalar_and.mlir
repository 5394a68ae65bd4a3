// A rank-0 bool `new_ones` that feeds `&`, as in the attention mask of a transformers model, is not legalized.
//
// BUG: error: failed to legalize operation 'torch.vtensor.literal'
// TAGS: torch, attention, found-here
// NO-FILECHECK: no release compiles this.
!mask = !torch.vtensor<[4],i1>
!scalar = !torch.vtensor<[],i1>
func.func @main(%mask: !mask) -> !mask {
  %bool = torch.constant.int 11
  %none = torch.constant.none
  %shape = torch.prim.ListConstruct : () -> !torch.list<int>
  %true = torch.aten.new_ones %mask, %shape, %bool, %none, %none, %none
      : !mask, !torch.list<int>, !torch.int, !torch.none, !torch.none, !torch.none -> !scalar
  %both = torch.aten.__and__.Tensor %true, %mask : !scalar, !mask -> !mask
  return %both : !mask
}
