// Two scalar ops were fused into one dispatch, although the host reads the first one's result to feed the second.
//
// ISSUE: https://github.com/iree-org/iree/issues/17759
// FIX: https://github.com/iree-org/iree/pull/17785 after 20240724.964
// BUG: error: operand #0 does not dominate this use
// TAGS: linalg
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:flow}
// CHECK: %[[CLAMPED:.*]] = flow.dispatch @main_dispatch_0::{{.*}} -> tensor<i32>
// CHECK: flow.dispatch @main_dispatch_1::{{.*}} -> tensor<i32>
// CHECK: hal.tensor.export %[[CLAMPED]]
#scalar = affine_map<() -> ()>
func.func @main(%length: tensor<i32>, %limit: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
  %clamped = arith.minsi %length, %limit : tensor<i32>
  %kept = tensor.extract %clamped[] : tensor<i32>
  %empty = tensor.empty() : tensor<i32>
  %room = linalg.generic {indexing_maps = [#scalar, #scalar], iterator_types = []}
      ins(%limit : tensor<i32>) outs(%empty : tensor<i32>) {
  ^bb0(%most: i32, %unused: i32):
    %left = arith.subi %most, %kept : i32
    linalg.yield %left : i32
  } -> tensor<i32>
  return %clamped, %room : tensor<i32>, tensor<i32>
}
