// A flip of a strided slice leaves a cast behind that cannot be translated to LLVM.
//
// BUG: error: LLVM Translation failed for operation: builtin.unrealized_conversion_cast
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[31],si64>) -> !torch.vtensor<[3],si64> {
  %int0 = torch.constant.int 0
  %int14 = torch.constant.int 14
  %int20 = torch.constant.int 20
  %int2 = torch.constant.int 2
  %some = torch.aten.slice.Tensor %x, %int0, %int14, %int20, %int2
      : !torch.vtensor<[31],si64>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[3],si64>
  %axes = torch.prim.ListConstruct %int0 : (!torch.int) -> !torch.list<int>
  %flipped = torch.aten.flip %some, %axes : !torch.vtensor<[3],si64>, !torch.list<int> -> !torch.vtensor<[3],si64>
  return %flipped : !torch.vtensor<[3],si64>
}
