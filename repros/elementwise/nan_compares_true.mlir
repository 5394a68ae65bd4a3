// An ordering comparison with NaN was true.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2575
// FIX: https://github.com/llvm/torch-mlir/pull/2575 after 20231113.707
// BUG: wrong: result 0: 3 of 6 elements differ; the worst, at [1], is True
// BUG: check: arith.cmpf ogt
// TAGS: torch
//
// The comparison is an ordered one.
// RUN(iree>=20231113.707): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<6xi1>
// CHECK: arith.cmpf ogt
func.func @main(%x: !torch.vtensor<[6],f32>, %y: !torch.vtensor<[6],f32>) -> !torch.vtensor<[6],i1> {
  %greater = torch.aten.gt.Tensor %x, %y : !torch.vtensor<[6],f32>, !torch.vtensor<[6],f32> -> !torch.vtensor<[6],i1>
  return %greater : !torch.vtensor<[6],i1>
}
