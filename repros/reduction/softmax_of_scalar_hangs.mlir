// The softmax of a tensor of rank 0 never finishes its decomposition.
//
// BUG: hang: in pass DecomposeComplexOps
// TIMEOUT: 4
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[],f32>) -> !torch.vtensor<[],f32> {
  %int0 = torch.constant.int 0
  %none = torch.constant.none
  %weight = torch.aten.softmax.int %x, %int0, %none
      : !torch.vtensor<[],f32>, !torch.int, !torch.none -> !torch.vtensor<[],f32>
  %y = torch.aten.mul.Tensor %x, %weight : !torch.vtensor<[],f32>, !torch.vtensor<[],f32> -> !torch.vtensor<[],f32>
  return %y : !torch.vtensor<[],f32>
}
