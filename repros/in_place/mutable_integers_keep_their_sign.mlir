// An integer argument that is updated in place keeps its signed type where IREE needs a signless one.
//
// BUG: error: materialization from {{.?}}'tensor<4xsi32>'
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%counts: !torch.tensor<[4],si32>, %steps: !torch.vtensor<[4],si32>) -> !torch.vtensor<[4],si32> {
  %before = torch.copy.to_vtensor %counts : !torch.vtensor<[4],si32>
  %one = torch.constant.int 1
  %after = torch.aten.add.Tensor %before, %steps, %one
      : !torch.vtensor<[4],si32>, !torch.vtensor<[4],si32>, !torch.int -> !torch.vtensor<[4],si32>
  torch.overwrite.tensor.contents %after overwrites %counts : !torch.vtensor<[4],si32>, !torch.tensor<[4],si32>
  return %before : !torch.vtensor<[4],si32>
}
