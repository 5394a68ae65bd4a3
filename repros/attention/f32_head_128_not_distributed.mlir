// An f32 attention with a head size of 128 got a key tile smaller than its matrix instruction and
// did not compile.
//
// ISSUE: https://github.com/iree-org/iree/issues/24135
// FIX: https://github.com/iree-org/iree/pull/24138 after 3.11.0
// BUG(rocm): error: 'func.func' op failed to distribute
// TAGS: torch, attention
//
// Both products, before and after the softmax, use the f32 matrix instruction.
// RUN(rocm, iree>=3.7): FileCheck %s --input-file=%{isa}
// CHECK: v_mfma_f32_{{[0-9x]+}}_f32
// CHECK: v_exp_f32
// CHECK: v_mfma_f32_{{[0-9x]+}}_f32
!heads = !torch.vtensor<[1,1,64,128],f32>
func.func @main(%query: !heads, %key: !heads, %value: !heads) -> !heads {
  %none = torch.constant.none
  %false = torch.constant.bool false
  %no_dropout = torch.constant.float 0.0
  %attended = torch.aten.scaled_dot_product_attention %query, %key, %value, %none, %no_dropout, %false, %none, %false
      : !heads, !heads, !heads, !torch.none, !torch.float, !torch.bool, !torch.none, !torch.bool -> !heads
  return %attended : !heads
}
