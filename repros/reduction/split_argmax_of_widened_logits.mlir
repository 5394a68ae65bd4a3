// Splitting a long argmax lost the widening of its f16 logits, and compared them with an f32 maximum.
//
// ISSUE: https://github.com/iree-org/iree/pull/22138
// FIX: https://github.com/iree-org/iree/pull/22138 after 3.8.0
// BUG: error: 'arith.maximumf' op requires the same type for all operands and results
// TAGS: linalg
// RUN(iree>=3.8.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: ins(%{{.*}} : tensor<1024x128xf16>)
// CHECK: %[[WIDE:.*]] = arith.extf
// CHECK: arith.maximumf %[[WIDE]]
#each = affine_map<(i) -> (i)>
#all = affine_map<(i) -> ()>
func.func @main(%logits: tensor<131072xf16>) -> tensor<i32> {
  %lowest = arith.constant 0xFF800000 : f32
  %zero = arith.constant 0 : i32
  %empty_best = tensor.empty() : tensor<f32>
  %empty_token = tensor.empty() : tensor<i32>
  %no_best = linalg.fill ins(%lowest : f32) outs(%empty_best : tensor<f32>) -> tensor<f32>
  %no_token = linalg.fill ins(%zero : i32) outs(%empty_token : tensor<i32>) -> tensor<i32>
  %found:2 = linalg.generic {indexing_maps = [#each, #all, #all], iterator_types = ["reduction"]}
      ins(%logits : tensor<131072xf16>) outs(%no_best, %no_token : tensor<f32>, tensor<i32>) {
  ^bb0(%logit: f16, %best: f32, %best_token: i32):
    %index = linalg.index 0 : index
    %token = arith.index_cast %index : index to i32
    %wide = arith.extf %logit : f16 to f32
    %larger = arith.maximumf %wide, %best : f32
    %better = arith.cmpf ogt, %wide, %best : f32
    %winner = arith.select %better, %token, %best_token : i32
    linalg.yield %larger, %winner : f32, i32
  } -> (tensor<f32>, tensor<i32>)
  return %found#1 : tensor<i32>
}
