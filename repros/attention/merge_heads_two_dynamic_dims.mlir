// Merging attention heads with a view took the batch size for 1 when both it and the sequence
// length were dynamic.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/4743
// BUG: wrong: result 0
// BUG: run-error: shape dimension 0 mismatch; expected 1 but have 3
// TAGS: torch, attention, dynamic-shapes
func.func @main(%heads: !torch.vtensor<[?,2,?,4],f32>) -> !torch.vtensor<[?,8],f32> {
  %batch = torch.constant.int 0
  %head = torch.constant.int 1
  %token = torch.constant.int 2
  %channel = torch.constant.int 3
  %order = torch.prim.ListConstruct %token, %batch, %head, %channel : (!torch.int, !torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %by_token = torch.aten.permute %heads, %order : !torch.vtensor<[?,2,?,4],f32>, !torch.list<int> -> !torch.vtensor<[?,?,2,4],f32>
  %rest = torch.constant.int -1
  %width = torch.constant.int 8
  %shape = torch.prim.ListConstruct %rest, %width : (!torch.int, !torch.int) -> !torch.list<int>
  %merged = torch.aten.view %by_token, %shape : !torch.vtensor<[?,?,2,4],f32>, !torch.list<int> -> !torch.vtensor<[?,8],f32>
  return %merged : !torch.vtensor<[?,8],f32>
}
