// An integer remainder took the sign of the dividend, where torch takes that of the divisor.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3575
// FIX: https://github.com/llvm/torch-mlir/pull/3581 after 20240724.964
// BUG: wrong: result 0: 11 of 12 elements differ; the worst, at [0, 1], is -1, expected 5
// BUG: check: arith.addi
// TAGS: torch
//
// Where the signs differ, the divisor is added to the remainder of the truncating division.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: %[[REST:[0-9]+]] = arith.remsi %{{.*}}, %[[DIVISOR:[a-z0-9_]+]]
// CHECK: %[[MOVED:[0-9]+]] = arith.addi %[[REST]], %[[DIVISOR]]
// CHECK: arith.select %{{.*}}, %[[MOVED]], %[[REST]]
!integers = !torch.vtensor<[3,4],si32>
func.func @main(%dividend: !integers, %divisor: !integers) -> !integers {
  %remainder = torch.aten.remainder.Tensor %dividend, %divisor : !integers, !integers -> !integers
  return %remainder : !integers
}
