// tril_indices is always decomposed in int64, whatever dtype it is asked for.
//
// BUG: error: type of return operand 0 ('!torch.vtensor<[2,6],si64>') doesn't match function result type
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main() -> !torch.vtensor<[2,6],si32> {
  %int3 = torch.constant.int 3
  %int0 = torch.constant.int 0
  %int32 = torch.constant.int 3
  %none = torch.constant.none
  %places = torch.aten.tril_indices %int3, %int3, %int0, %int32, %none, %none, %none
      : !torch.int, !torch.int, !torch.int, !torch.int, !torch.none, !torch.none, !torch.none
      -> !torch.vtensor<[2,6],si32>
  return %places : !torch.vtensor<[2,6],si32>
}
