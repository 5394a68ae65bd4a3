// A small attention with no mask drew an error about padding that it did not need, though the
// compiler then exited with 0.
//
// ISSUE: https://github.com/iree-org/iree/issues/23305
// FIX: https://github.com/iree-org/iree/pull/23315 after 3.10.0
// BUG(rocm): check: Padding OnlineAttention without existing mask
// TAGS: torch, attention
// RUN(rocm): %compile %s --compile-to=executable-targets 2>&1 | FileCheck %s
// CHECK-NOT: Padding OnlineAttention without existing mask
// CHECK: llvm.func @{{.*}}attention_{{(1x)*}}3x4
!heads = !torch.vtensor<[1,1,3,4],f32>
func.func @main(%query: !heads, %key: !heads, %value: !heads) -> !heads {
  %none = torch.constant.none
  %false = torch.constant.bool false
  %no_dropout = torch.constant.float 0.0
  %attended = torch.aten.scaled_dot_product_attention %query, %key, %value, %none, %no_dropout, %false, %none, %false
      : !heads, !heads, !heads, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool -> !heads
  return %attended : !heads
}
