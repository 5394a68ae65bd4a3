// A rank-0 bool `new_ones` that feeds `&`, as in the attention mask of a transformers model, is not legalized.
//
// BUG: error: failed to legalize operation 'torch.vtensor.literal'
// TAGS: torch, attention, found-here
func.func @main(%mask: !torch.vtensor<[4],i1>) -> !torch.vtensor<[4],i1> {
  %bool = torch.constant.int 11
  %none = torch.constant.none
  %shape = torch.prim.ListConstruct : () -> !torch.list<int>
  %true = torch.aten.new_ones %mask, %shape, %bool, %none, %none, %none : !torch.vtensor<[4],i1>, !torch.list<int>, !torch.int, !torch.none, !torch.none, !torch.none -> !torch.vtensor<[],i1>
  %both = torch.aten.__and__.Tensor %true, %mask : !torch.vtensor<[],i1>, !torch.vtensor<[4],i1> -> !torch.vtensor<[4],i1>
  return %both : !torch.vtensor<[4],i1>
}
