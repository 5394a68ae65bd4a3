// A query row whose additive mask is all -inf gives NaN, where torch gives zeros.
//
// ISSUE: https://github.com/iree-org/iree/issues/24175
// BUG: wrong: result 0: 16 of 64 elements differ; the worst, at [0, 0, 2, 0], is nan, expected 0
// TAGS: torch, attention
// NO-FILECHECK: the NaN arises at run time, and no release has code that avoids it.
!heads = !torch.vtensor<[1,2,4,8],bf16>
!mask = !torch.vtensor<[1,2,4,4],bf16>
func.func @main(%query: !heads, %key: !heads, %value: !heads, %mask: !mask) -> !heads {
  %none = torch.constant.none
  %no = torch.constant.bool false
  %dropout = torch.constant.float 0.0
  %attended = torch.aten.scaled_dot_product_attention %query, %key, %value, %mask, %dropout, %no, %none, %no
      : !heads, !heads, !heads, !mask, !torch.float, !torch.bool, !torch.none, !torch.bool -> !heads
  return %attended : !heads
}
