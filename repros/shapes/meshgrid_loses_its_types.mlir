// A meshgrid of a scalar and a vector is rewritten into tensors that have no type.
//
// BUG: error: type of return operand 0 ('!torch.tensor') doesn't match function result type
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[],f32>, %y: !torch.vtensor<[3],f32>) -> !torch.vtensor<[1,3],f32> {
  %axes = torch.prim.ListConstruct %x, %y : (!torch.vtensor<[],f32>, !torch.vtensor<[3],f32>) -> !torch.list<vtensor>
  %strij = torch.constant.str "ij"
  %grids = torch.aten.meshgrid.indexing %axes, %strij : !torch.list<vtensor>, !torch.str -> !torch.list<vtensor>
  %rows, %columns = torch.prim.ListUnpack %grids
      : !torch.list<vtensor> -> !torch.vtensor<[1,3],f32>, !torch.vtensor<[1,3],f32>
  return %columns : !torch.vtensor<[1,3],f32>
}
