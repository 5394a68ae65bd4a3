// logcumsumexp takes the exponential of its input as it is, and so overflows above 88.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4748
// BUG: wrong: result 0: 2 of 4 elements differ; the worst, at [2], is inf
// TAGS: torch
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[4],f32>) -> !torch.vtensor<[4],f32> {
  %int0 = torch.constant.int 0
  %sums = torch.aten.logcumsumexp %x, %int0 : !torch.vtensor<[4],f32>, !torch.int -> !torch.vtensor<[4],f32>
  return %sums : !torch.vtensor<[4],f32>
}
