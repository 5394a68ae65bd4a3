// An int8 bmm with an int32 result summed in 64 bits, for which no matrix instruction exists.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4532
// FIX: https://github.com/llvm/torch-mlir/pull/4532 after 3.11.0
// BUG: check: tensor<2x32x32xi32>)
// TAGS: torch
//
// On lavapipe every sum is far too large, for another cause that is not known.
//
// The product sums in 32 bits.
// RUN(iree>=3.11): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.batch_matmul {{.*}}outs({{.*}}tensor<2x32x32xi32>)
func.func @main(%rows: !torch.vtensor<[2,32,64],si8>, %columns: !torch.vtensor<[2,64,32],si8>)
    -> !torch.vtensor<[2,32,32],si32> {
  %product = torch.aten.bmm %rows, %columns
      : !torch.vtensor<[2,32,64],si8>, !torch.vtensor<[2,64,32],si8> -> !torch.vtensor<[2,32,32],si32>
  return %product : !torch.vtensor<[2,32,32],si32>
}
