// Each thread keeps the size of one adaptive window in private memory, and another thread then divides by it.
//
// BUG: wrong: result 0: {{[0-9]+}} of 10 elements differ
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%rows: !torch.vtensor<[?,?],f32>) -> !torch.vtensor<[?,5],f32> {
  %int5 = torch.constant.int 5
  %size = torch.prim.ListConstruct %int5 : (!torch.int) -> !torch.list<int>
  %means = torch.aten.adaptive_avg_pool1d %rows, %size
      : !torch.vtensor<[?,?],f32>, !torch.list<int> -> !torch.vtensor<[?,5],f32>
  return %means : !torch.vtensor<[?,5],f32>
}
