// broadcast_tensors builds a list of one element type from tensors that have two.
//
// BUG: error: operand types should have the same type as the list contained type
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[3],f32>, %mask: !torch.vtensor<[2,3],i1>) -> !torch.vtensor<[2,3],f32> {
  %both = torch.prim.ListConstruct %x, %mask
      : (!torch.vtensor<[3],f32>, !torch.vtensor<[2,3],i1>) -> !torch.list<vtensor>
  %wide = torch.aten.broadcast_tensors %both : !torch.list<vtensor> -> !torch.list<vtensor>
  %values, %same = torch.prim.ListUnpack %wide
      : !torch.list<vtensor> -> !torch.vtensor<[2,3],f32>, !torch.vtensor<[2,3],i1>
  return %values : !torch.vtensor<[2,3],f32>
}
