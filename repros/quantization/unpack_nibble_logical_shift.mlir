// Shifting signed bytes right, as when unpacking int4 weights, filled with zeros and lost the sign.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4676
// FIX: https://github.com/llvm/torch-mlir/pull/4676 after 3.12.0
// BUG: wrong: result 0: 9 of 16 elements differ; the worst, at [1], is 10, expected -6
// BUG: check: arith.shrsi
// TAGS: torch, quantization
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: arith.shrsi
func.func @main(%packed: !torch.vtensor<[16],si8>) -> !torch.vtensor<[16],si8> {
  %bits = torch.constant.int 4
  %high = torch.aten.__rshift__.Scalar %packed, %bits : !torch.vtensor<[16],si8>, !torch.int -> !torch.vtensor<[16],si8>
  return %high : !torch.vtensor<[16],si8>
}
