// An f16 attention with a head size of 6 failed vector distribution.
//
// ISSUE: https://github.com/iree-org/iree/issues/24221
// BUG(rocm): error: failed to distribute
// TAGS: linalg, attention
//
// The op is in generic form, because its own syntax differs between releases.
//
// The op is still distributed, not run by one thread: lanes share a row and exchange their partial results.
// RUN(rocm, iree>=3.11): FileCheck %s --input-file=%{isa}
// CHECK: attention_128x{{.*}}:
// CHECK: v_exp_f32
// CHECK: {{ds_swizzle|ds_bpermute|_dpp}}
!heads = tensor<128x32x6xf16>
#q = affine_map<(b, m, k1, k2, n) -> (b, m, k1)>
#k = affine_map<(b, m, k1, k2, n) -> (b, k2, k1)>
#v = affine_map<(b, m, k1, k2, n) -> (b, k2, n)>
#s = affine_map<(b, m, k1, k2, n) -> ()>
#o = affine_map<(b, m, k1, k2, n) -> (b, m, n)>
func.func @main(%query: !heads, %key: !heads, %value: !heads) -> !heads {
  %scale = arith.constant 0.408 : f16
  %empty = tensor.empty() : !heads
  %attended = "iree_linalg_ext.attention"(%query, %key, %value, %scale, %empty)
      <{indexing_maps = [#q, #k, #v, #s, #o]}> ({
  ^bb0(%logit: f32):
    "iree_linalg_ext.yield"(%logit) : (f32) -> ()
  }) : (!heads, !heads, !heads, f16, !heads) -> !heads
  return %attended : !heads
}
