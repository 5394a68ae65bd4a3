// A bf16 sum is accumulated in bf16, where torch accumulates in f32, so small terms are lost once the sum is large.
// Means and layer norms share this lowering, and a bf16 GPT-2 drifts from torch's logits. rocm was right until 3.11.0.
//
// BUG: wrong: result 0: 2 of 2 elements differ; the worst, at [1], is -{{[12][0-9][0-9][0-9]}}, expected -3072
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
!rows = !torch.vtensor<[1024,2],bf16>
!sums = !torch.vtensor<[2],bf16>
func.func @main(%x: !rows) -> !sums {
  %int0 = torch.constant.int 0
  %axes = torch.prim.ListConstruct %int0 : (!torch.int) -> !torch.list<int>
  %false = torch.constant.bool false
  %none = torch.constant.none
  %sums = torch.aten.sum.dim_IntList %x, %axes, %false, %none
      : !rows, !torch.list<int>, !torch.bool, !torch.none -> !sums
  return %sums : !sums
}
