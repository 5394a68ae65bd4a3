// One NaN leaves a sort's other values out of order. torch puts it last.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4654
// BUG: wrong: result 0: {{[45]}} of 5 elements differ; the worst, at [1], is nan
// TAGS: torch
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[5],f32>) -> !torch.vtensor<[5],f32> {
  %negated = torch.aten.neg %x : !torch.vtensor<[5],f32> -> !torch.vtensor<[5],f32>
  %int0 = torch.constant.int 0
  %false = torch.constant.bool false
  %sorted, %order = torch.aten.sort %negated, %int0, %false
      : !torch.vtensor<[5],f32>, !torch.int, !torch.bool -> !torch.vtensor<[5],f32>, !torch.vtensor<[5],si64>
  return %sorted : !torch.vtensor<[5],f32>
}
