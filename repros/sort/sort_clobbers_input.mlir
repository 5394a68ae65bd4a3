// Sorting keys with a payload also reordered the payload argument, which the function returns untouched.
//
// ISSUE: https://github.com/iree-org/iree/issues/24665
// BUG: wrong: result 2
// TAGS: linalg, in-place
//
// The thread disputes whether this was intended. To 3.13, a sort has only `outs`, and sorts those.
func.func @main(%keys: tensor<12xf32>, %tags: tensor<12xi32>) -> (tensor<12xf32>, tensor<12xi32>, tensor<12xi32>) {
  %empty_keys = tensor.empty() : tensor<12xf32>
  %empty_tags = tensor.empty() : tensor<12xi32>
  %sorted:2 = iree_linalg_ext.sort dimension(0) ins(%keys, %tags : tensor<12xf32>, tensor<12xi32>) outs(%empty_keys, %empty_tags : tensor<12xf32>, tensor<12xi32>) {
  ^bb0(%key0: f32, %key1: f32, %tag0: i32, %tag1: i32):
    %ordered = arith.cmpf ole, %key0, %key1 : f32
    iree_linalg_ext.yield %ordered : i1
  } -> tensor<12xf32>, tensor<12xi32>
  return %sorted#0, %sorted#1, %tags : tensor<12xf32>, tensor<12xi32>, tensor<12xi32>
}
