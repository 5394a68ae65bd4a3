// The host VM could widen the result of a comparison to i32, but not to i64.
//
// ISSUE: https://github.com/iree-org/iree/pull/17311
// FIX: https://github.com/iree-org/iree/pull/17311 after 20240410.859
// BUG: error: failed to legalize operation 'arith.extui'
// TAGS: linalg, dynamic-shapes
// RUN: FileCheck %s --input-file=%{ir:vm}
// CHECK: %[[LONG:.*]] = vm.cmp.lt.i{{32|64}}.{{s|u}} %c2, %
// CHECK: vm.and.i32 %[[LONG]], %c1
func.func @main(%values: tensor<?xi64>) -> tensor<4xi64> {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %length = tensor.dim %values, %c0 : tensor<?xi64>
  %long = arith.cmpi sgt, %length, %c2 : index
  %flag = arith.extui %long : i1 to i64
  %flags = flow.tensor.splat %flag : tensor<4xi64>
  return %flags : tensor<4xi64>
}
