// An integer remainder took the sign of the dividend, where torch takes that of the divisor.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3575
// FIX: https://github.com/llvm/torch-mlir/pull/3581 after 20240724.964
// BUG: wrong: result 0
// TAGS: torch
func.func @main(%dividend: !torch.vtensor<[3,4],si32>, %divisor: !torch.vtensor<[3,4],si32>) -> !torch.vtensor<[3,4],si32> {
  %remainder = torch.aten.remainder.Tensor %dividend, %divisor : !torch.vtensor<[3,4],si32>, !torch.vtensor<[3,4],si32> -> !torch.vtensor<[3,4],si32>
  return %remainder : !torch.vtensor<[3,4],si32>
}
