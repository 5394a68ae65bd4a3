// Merging attention heads with a view took the batch size for 1 when both it and the sequence
// length were dynamic.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/4743
// BUG: wrong: result 0: shape [5, 8], expected [15, 8]
// BUG: run-error: shape dimension 0 mismatch; expected 1 but have 3
// BUG: check: CHECK-NOT{{:}} tensor<
// TAGS: torch, attention, dynamic-shapes
//
// Nothing in the program says that the batch size is 1, so no type may.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<?x2x?x4xf32>
// CHECK-NOT: tensor<{{1x2x\?|\?x1x2}}x4xf32>
!heads = !torch.vtensor<[?,2,?,4],f32>
!by_token = !torch.vtensor<[?,?,2,4],f32>
!merged = !torch.vtensor<[?,8],f32>
func.func @main(%heads: !heads) -> !merged {
  %batch = torch.constant.int 0
  %head = torch.constant.int 1
  %token = torch.constant.int 2
  %channel = torch.constant.int 3
  %order = torch.prim.ListConstruct %token, %batch, %head, %channel
      : (!torch.int, !torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %by_token = torch.aten.permute %heads, %order : !heads, !torch.list<int> -> !by_token
  %rest = torch.constant.int -1
  %width = torch.constant.int 8
  %shape = torch.prim.ListConstruct %rest, %width : (!torch.int, !torch.int) -> !torch.list<int>
  %merged = torch.aten.view %by_token, %shape : !by_token, !torch.list<int> -> !merged
  return %merged : !merged
}
