// triu was decomposed into an arange that was then not legalized.
//
// ISSUE: https://github.com/iree-org/iree/issues/17415
// BUG: error: failed to legalize operation 'torch.aten.arange.start_step'
// TAGS: torch
func.func @main(%x: !torch.vtensor<[8,9],f32>) -> !torch.vtensor<[8,9],f32> {
  %diagonal = torch.constant.int 1
  %upper = torch.aten.triu %x, %diagonal : !torch.vtensor<[8,9],f32>, !torch.int -> !torch.vtensor<[8,9],f32>
  return %upper : !torch.vtensor<[8,9],f32>
}
