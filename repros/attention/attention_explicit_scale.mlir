// Attention with an explicit scale and one mask for all heads was not legalized.
//
// ISSUE: https://github.com/iree-org/iree/issues/20325
// FIX: https://github.com/llvm/torch-mlir/pull/4419 after 3.10.0
// BUG(iree>=20241104.1068): error: failed to legalize operation 'torch.aten.scaled_dot_product_attention'
// TAGS: torch, attention
//
// Older releases give the same message for any masked attention, which is not this bug.
//
// The op gets the given scale, and a copy of the mask for each head.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: %[[SCALE:[a-z0-9_]+]] = arith.constant 0.088388{{[0-9]*}} : f32
// CHECK: iree_linalg_ext.attention {{.*}} %[[SCALE]], {{.*}} f32, tensor<{{(1x)?}}2x11x11xf32>) outs
!heads = !torch.vtensor<[1,2,11,128],f32>
!mask = !torch.vtensor<[1,1,11,11],f32>
func.func @main(%query: !heads, %key: !heads, %value: !heads, %mask: !mask) -> !heads {
  %no = torch.constant.bool false
  %dropout = torch.constant.float 0.0
  %scale = torch.constant.float 0.08838834764831845
  %attended = torch.aten.scaled_dot_product_attention %query, %key, %value, %mask, %dropout, %no, %scale, %no
      : !heads, !heads, !heads, !mask, !torch.float, !torch.bool, !torch.float, !torch.bool -> !heads
  return %attended : !heads
}
