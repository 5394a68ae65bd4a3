// A view that flattens a dynamic batch and a dynamic sequence into one dimension took the sequence
// length for 1.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3852
// BUG: wrong: result 0
// TAGS: torch, dynamic-shapes
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-NOT: tensor<?x1x8xf32>
func.func @main(%hidden: !torch.vtensor<[?,?,8],f32>) -> !torch.vtensor<[?,8],f32> {
  %rest = torch.constant.int -1
  %width = torch.constant.int 8
  %shape = torch.prim.ListConstruct %rest, %width : (!torch.int, !torch.int) -> !torch.list<int>
  %tokens = torch.aten.view %hidden, %shape : !torch.vtensor<[?,?,8],f32>, !torch.list<int> -> !torch.vtensor<[?,8],f32>
  return %tokens : !torch.vtensor<[?,8],f32>
}
