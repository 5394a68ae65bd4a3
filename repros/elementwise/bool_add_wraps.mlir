// Adding two boolean masks wrapped around, so true plus true gave false.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3820
// FIX: https://github.com/llvm/torch-mlir/pull/3820 after 20241104.1068
// BUG: wrong: result 0: 1 of 4 elements differ; the worst, at [3], is False, expected True
// BUG: check: arith.ori
// TAGS: torch
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: arith.ori {{.*}} : i1
func.func @main(%causal: !torch.vtensor<[4],i1>, %padding: !torch.vtensor<[4],i1>) -> !torch.vtensor<[4],i1> {
  %alpha = torch.constant.int 1
  %either = torch.aten.add.Tensor %causal, %padding, %alpha
      : !torch.vtensor<[4],i1>, !torch.vtensor<[4],i1>, !torch.int -> !torch.vtensor<[4],i1>
  return %either : !torch.vtensor<[4],i1>
}
