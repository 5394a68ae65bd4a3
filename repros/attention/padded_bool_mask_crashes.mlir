// Padding an attention to its tile size crashed the compiler when the mask was boolean.
//
// ISSUE: https://github.com/iree-org/iree/pull/23430
// FIX: https://github.com/iree-org/iree/pull/23430 after 3.10.0
// BUG(rocm): crash: GPUApplyPaddingLevelPass
// TAGS: torch, attention
//
// The kernel reads the mask as bytes, and selects by it before the softmax.
// RUN(rocm, iree>=3.8): FileCheck %s --input-file=%{isa}
// CHECK: {{global|buffer}}_load_ubyte
// CHECK: v_cndmask
// CHECK: v_exp_f32
!heads = !torch.vtensor<[1,1,17,64],f32>
!mask = !torch.vtensor<[1,1,17,17],i1>
func.func @main(%query: !heads, %key: !heads, %value: !heads, %mask: !mask) -> !heads {
  %none = torch.constant.none
  %false = torch.constant.bool false
  %no_dropout = torch.constant.float 0.0
  %attended = torch.aten.scaled_dot_product_attention %query, %key, %value, %mask, %no_dropout, %false, %none, %false
      : !heads, !heads, !heads, !mask, !torch.float, !torch.bool, !torch.none, !torch.bool -> !heads
  return %attended : !heads
}
