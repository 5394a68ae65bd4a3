// A size assumed to have only a lower bound got no range at all, so a select between it and 1 folded to 1.
//
// ISSUE: https://github.com/iree-org/iree/pull/19195
// FIX: https://github.com/iree-org/iree/pull/19195 after 3.0.0
// BUG: wrong: result 0: shape [1], expected [6]
// BUG: check: arith.select
// TAGS: linalg, dynamic-shapes
//
// The host still chooses between the length and 1.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: arith.select %{{.*}}, %c1 : index
func.func @main(%tokens: tensor<?xf32>) -> tensor<?xf32> {
  %one = arith.constant 1 : index
  %zero = arith.constant 0 : index
  %size = tensor.dim %tokens, %zero : tensor<?xf32>
  %length = util.assume.int %size<umin = 1> : index
  %first = tensor.extract %tokens[%zero] : tensor<?xf32>
  %threshold = arith.constant 0.0 : f32
  %keep_all = arith.cmpf ogt, %first, %threshold : f32
  %count = arith.select %keep_all, %length, %one : index
  %kept = tensor.extract_slice %tokens[0] [%count] [1] : tensor<?xf32> to tensor<?xf32>
  %negated = arith.negf %kept : tensor<?xf32>
  return %negated : tensor<?xf32>
}
