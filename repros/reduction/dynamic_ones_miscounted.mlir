// The sum of a tensor of ones with dynamic sizes misses part of them.
//
// BUG: wrong: result 0: 1 of 1 elements differ; the worst, at [], is 25
// BUG(rocm): error: 'func.func' op failed to distribute
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[?,?],f32>) -> !torch.vtensor<[],si64> {
  %int0 = torch.constant.int 0
  %rows = torch.aten.size.int %x, %int0 : !torch.vtensor<[?,?],f32>, !torch.int -> !torch.int
  %int1 = torch.constant.int 1
  %columns = torch.aten.size.int %x, %int1 : !torch.vtensor<[?,?],f32>, !torch.int -> !torch.int
  %int2 = torch.constant.int 2
  %sizes = torch.prim.ListConstruct %rows, %columns, %int2 : (!torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %int64 = torch.constant.int 4
  %none = torch.constant.none
  %ones = torch.aten.ones %sizes, %int64, %none, %none, %none
      : !torch.list<int>, !torch.int, !torch.none, !torch.none, !torch.none -> !torch.vtensor<[?,?,?],si64>
  %count = torch.aten.sum %ones, %none : !torch.vtensor<[?,?,?],si64>, !torch.none -> !torch.vtensor<[],si64>
  return %count : !torch.vtensor<[],si64>
}
