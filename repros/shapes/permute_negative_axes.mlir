// permute's verifier refused negative axes other than -1.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4657
// FIX: https://github.com/llvm/torch-mlir/pull/4657 after 3.12.0
// BUG: error: observed invalid index in permutation (-2) for input tensor of rank 3.
// TAGS: torch
//
// The axes are counted from the end.
// RUN(iree>=3.12): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<3x4x2xf32>) permutation = [1, 2, 0]
func.func @main(%x: !torch.vtensor<[2,3,4],f32>) -> !torch.vtensor<[3,4,2],f32> {
  %int-2 = torch.constant.int -2
  %int-1 = torch.constant.int -1
  %int0 = torch.constant.int 0
  %order = torch.prim.ListConstruct %int-2, %int-1, %int0 : (!torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %moved = torch.aten.permute %x, %order : !torch.vtensor<[2,3,4],f32>, !torch.list<int> -> !torch.vtensor<[3,4,2],f32>
  return %moved : !torch.vtensor<[3,4,2],f32>
}
