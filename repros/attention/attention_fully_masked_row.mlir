// A query row whose additive mask is all -inf gives NaN, where torch gives zeros.
//
// ISSUE: https://github.com/iree-org/iree/issues/24175
// BUG: wrong: result 0
// TAGS: torch, attention
func.func @main(%query: !torch.vtensor<[1,2,4,8],bf16>, %key: !torch.vtensor<[1,2,4,8],bf16>, %value: !torch.vtensor<[1,2,4,8],bf16>, %mask: !torch.vtensor<[1,2,4,4],bf16>) -> !torch.vtensor<[1,2,4,8],bf16> {
  %none = torch.constant.none
  %no = torch.constant.bool false
  %dropout = torch.constant.float 0.0
  %attended = torch.aten.scaled_dot_product_attention %query, %key, %value, %mask, %dropout, %no, %none, %no : !torch.vtensor<[1,2,4,8],bf16>, !torch.vtensor<[1,2,4,8],bf16>, !torch.vtensor<[1,2,4,8],bf16>, !torch.vtensor<[1,2,4,4],bf16>, !torch.float, !torch.bool, !torch.none, !torch.bool -> !torch.vtensor<[1,2,4,8],bf16>
  return %attended : !torch.vtensor<[1,2,4,8],bf16>
}
