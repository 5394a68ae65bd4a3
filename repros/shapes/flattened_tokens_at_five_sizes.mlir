// Flattening a dynamic batch and a dynamic sequence took the sequence length for 1, so every decode
// step was right, and only a prompt was wrong.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3852
// FIX: https://github.com/llvm/torch-mlir/pull/3856 after 2.9.0
// BUG: wrong: call 3 (main): result 0: shape [2, 4], expected [10, 4]
// BUG: check: tensor.collapse_shape
// TAGS: torch, dynamic-shapes
//
// Both dynamic dimensions are collapsed, with no cast of the second to 1.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.collapse_shape {{.*}} : tensor<?x?x4xf32> into tensor<?x4xf32>
func.func @main(%hidden: !torch.vtensor<[?,?,4],f32>) -> !torch.vtensor<[?,4],f32> {
  %rest = torch.constant.int -1
  %width = torch.constant.int 4
  %shape = torch.prim.ListConstruct %rest, %width : (!torch.int, !torch.int) -> !torch.list<int>
  %tokens = torch.aten.view %hidden, %shape : !torch.vtensor<[?,?,4],f32>, !torch.list<int> -> !torch.vtensor<[?,4],f32>
  %active = torch.aten.relu %tokens : !torch.vtensor<[?,4],f32> -> !torch.vtensor<[?,4],f32>
  return %active : !torch.vtensor<[?,4],f32>
}
