// A view that flattens a dynamic batch and a dynamic sequence into one dimension took the sequence
// length for 1.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3852
// FIX: https://github.com/llvm/torch-mlir/pull/3856 after 2.9.0
// BUG: wrong: result 0: shape [2, 8], expected [6, 8]
// BUG: check: tensor.collapse_shape
// TAGS: torch, dynamic-shapes
//
// Both dynamic dimensions are collapsed, with no cast of the second to 1.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.collapse_shape {{.*}} : tensor<?x?x8xf32> into tensor<?x8xf32>
func.func @main(%hidden: !torch.vtensor<[?,?,8],f32>) -> !torch.vtensor<[?,8],f32> {
  %rest = torch.constant.int -1
  %width = torch.constant.int 8
  %shape = torch.prim.ListConstruct %rest, %width : (!torch.int, !torch.int) -> !torch.list<int>
  %tokens = torch.aten.view %hidden, %shape : !torch.vtensor<[?,?,8],f32>, !torch.list<int> -> !torch.vtensor<[?,8],f32>
  return %tokens : !torch.vtensor<[?,8],f32>
}
