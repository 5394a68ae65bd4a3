// The maximum of a boolean mask along a dimension compared its bits as signed, so false won over
// true.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4701
// FIX: https://github.com/llvm/torch-mlir/pull/4701 after 3.12.0
// BUG: wrong: result 0: 2 of 3 elements differ; the worst, at [0], is False, expected True
// BUG: check: arith.maxui
// TAGS: torch
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: arith.maxui {{.*}} : i1
func.func @main(%mask: !torch.vtensor<[3,4],i1>) -> (!torch.vtensor<[3],i1>, !torch.vtensor<[3],si64>) {
  %dim = torch.constant.int 1
  %keepdim = torch.constant.bool false
  %any, %first = torch.aten.max.dim %mask, %dim, %keepdim
      : !torch.vtensor<[3,4],i1>, !torch.int, !torch.bool -> !torch.vtensor<[3],i1>, !torch.vtensor<[3],si64>
  return %any, %first : !torch.vtensor<[3],i1>, !torch.vtensor<[3],si64>
}
