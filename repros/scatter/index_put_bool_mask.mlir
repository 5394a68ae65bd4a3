// An index_put with a boolean mask as its index did not compile, and later wrote the wrong elements.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/2937
// BUG: error: mismatch in shape of indices and update
// BUG: wrong: result 0
// TAGS: torch, scatter
//
// The report is of the error; the wrong values are what the same program gave next.
func.func @main(%x: !torch.vtensor<[5,1],si64>, %mask: !torch.vtensor<[5,1],i1>, %fill: !torch.vtensor<[],si64>) -> !torch.vtensor<[5,1],si64> {
  %accumulate = torch.constant.bool false
  %where = torch.prim.ListConstruct %mask : (!torch.vtensor<[5,1],i1>) -> !torch.list<optional<vtensor>>
  %filled = torch.aten.index_put %x, %where, %fill, %accumulate : !torch.vtensor<[5,1],si64>, !torch.list<optional<vtensor>>, !torch.vtensor<[],si64>, !torch.bool -> !torch.vtensor<[5,1],si64>
  return %filled : !torch.vtensor<[5,1],si64>
}
