// nan_to_num was decomposed into comparisons of unknown shape, which nothing could lower.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3530
// FIX: https://github.com/llvm/torch-mlir/pull/3530 after 20240621.931
// BUG: error: failed to legalize operation 'torch.aten.ne.Tensor'
// TAGS: torch
//
// The infinities are replaced by the largest floats.
// RUN(iree>=20240621.931): FileCheck %s --input-file=%{ir:input}
// CHECK-DAG: dense<3.40282347E+38>
// CHECK-DAG: dense<-3.40282347E+38>
// CHECK: outs({{.*}}tensor<5xi1>)
func.func @main(%x: !torch.vtensor<[5],f32>) -> !torch.vtensor<[5],f32> {
  %none = torch.constant.none
  %finite = torch.aten.nan_to_num %x, %none, %none, %none
      : !torch.vtensor<[5],f32>, !torch.none, !torch.none, !torch.none -> !torch.vtensor<[5],f32>
  return %finite : !torch.vtensor<[5],f32>
}
