// The signs were not stripped from the values that a StableHLO loop carries, so a loop over ui32 was refused.
//
// ISSUE: https://github.com/iree-org/iree/pull/14858
// FIX: https://github.com/iree-org/iree/pull/14858 after 20230815.614
// BUG: error: failed to legalize operation 'scf.while'
// TAGS: stablehlo
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: scf.while {{.*}} (tensor<i32>) -> tensor<i32>
// CHECK: arith.cmpi ult
func.func @main(%start: tensor<ui32>, %limit: tensor<ui32>) -> tensor<ui32> {
  %reached = stablehlo.while(%size = %start) : tensor<ui32> cond {
    %small = stablehlo.compare LT, %size, %limit : (tensor<ui32>, tensor<ui32>) -> tensor<i1>
    stablehlo.return %small : tensor<i1>
  } do {
    %doubled = stablehlo.add %size, %size : tensor<ui32>
    stablehlo.return %doubled : tensor<ui32>
  }
  return %reached : tensor<ui32>
}
