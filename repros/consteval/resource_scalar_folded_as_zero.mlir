// A folder took an integer that is stored as a resource for an inline constant, and read it as 0.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4463
// FIX: https://github.com/llvm/torch-mlir/pull/4463 after 3.10.0
// BUG: wrong: result 0: 3 of 4 elements differ; the worst, at [3], is 3
// BUG: check: arith.constant dense<7> : tensor<i64>
// TAGS: torch
//
// The sum is folded with the value of the resource.
// RUN(iree>=3.10): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.constant dense<7> : tensor<i64>
func.func @main(%x: !torch.vtensor<[4],si64>) -> !torch.vtensor<[4],si64> {
  %step = torch.vtensor.literal(dense_resource<step> : tensor<si64>) : !torch.vtensor<[],si64>
  %one = torch.vtensor.literal(dense<1> : tensor<si64>) : !torch.vtensor<[],si64>
  %factor = torch.constant.int 1
  %sum = torch.aten.add.Tensor %step, %one, %factor
      : !torch.vtensor<[],si64>, !torch.vtensor<[],si64>, !torch.int -> !torch.vtensor<[],si64>
  %y = torch.aten.mul.Tensor %x, %sum : !torch.vtensor<[4],si64>, !torch.vtensor<[],si64> -> !torch.vtensor<[4],si64>
  return %y : !torch.vtensor<[4],si64>
}
{-# dialect_resources: {builtin: {step: "0x080000000600000000000000"}} #-}
