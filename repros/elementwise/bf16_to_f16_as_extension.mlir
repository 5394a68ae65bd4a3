// A cast from bf16 to f16 was emitted as an extension, although both have 16 bits.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3962
// FIX: https://github.com/llvm/torch-mlir/pull/3963 after 3.1.0
// BUG: error: 'arith.extf' op operand type 'bf16' and result type 'f16' are cast incompatible
// TAGS: torch
//
// The cast goes through f32.
// RUN(iree>=3.1): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.extf {{.*}} bf16 to f32
// CHECK-NEXT: arith.truncf {{.*}} f32 to f16
func.func @main(%x: !torch.vtensor<[8],bf16>) -> !torch.vtensor<[8],f16> {
  %f16 = torch.constant.int 5
  %false = torch.constant.bool false
  %none = torch.constant.none
  %half = torch.aten.to.dtype %x, %f16, %false, %false, %none
      : !torch.vtensor<[8],bf16>, !torch.int, !torch.bool, !torch.bool, !torch.none -> !torch.vtensor<[8],f16>
  return %half : !torch.vtensor<[8],f16>
}
