// Attention with an explicit scale and one mask for all heads was not legalized.
//
// ISSUE: https://github.com/iree-org/iree/issues/20325
// BUG(iree>=20241104.1068): error: failed to legalize operation 'torch.aten.scaled_dot_product_attention'
// TAGS: torch, attention
//
// Older releases give the same message for any masked attention, which is not this bug.
func.func @main(%query: !torch.vtensor<[1,2,11,128],f32>, %key: !torch.vtensor<[1,2,11,128],f32>, %value: !torch.vtensor<[1,2,11,128],f32>, %mask: !torch.vtensor<[1,1,11,11],f32>) -> !torch.vtensor<[1,2,11,128],f32> {
  %no = torch.constant.bool false
  %dropout = torch.constant.float 0.0
  %scale = torch.constant.float 0.08838834764831845
  %attended = torch.aten.scaled_dot_product_attention %query, %key, %value, %mask, %dropout, %no, %scale, %no : !torch.vtensor<[1,2,11,128],f32>, !torch.vtensor<[1,2,11,128],f32>, !torch.vtensor<[1,2,11,128],f32>, !torch.vtensor<[1,1,11,11],f32>, !torch.float, !torch.bool, !torch.float, !torch.bool -> !torch.vtensor<[1,2,11,128],f32>
  return %attended : !torch.vtensor<[1,2,11,128],f32>
}
