// Const-eval widened small int8 weights to f32 ahead of time, so the module held four times their bytes.
//
// ISSUE: https://github.com/iree-org/iree/pull/19871
// FIX: https://github.com/iree-org/iree/pull/19871 after 3.1.0
// BUG: check: util.global
// TAGS: linalg, consteval, quantization
// INPUT(iree<3.13): sed 's/<\(inlining_policy.*\)>$/{\1}/' %s
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: util.global {{.*}} : tensor<2x4xi8>
// CHECK: arith.sitofp %{{.*}} : i8 to f32
util.global private @codes <inlining_policy = #util.inline.never>
    = dense<[[1, -2, 3, 4], [5, 6, -7, 8]]> : tensor<2x4xi8>
func.func @main(%values: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %codes = util.global.load @codes : tensor<2x4xi8>
  %weights = arith.sitofp %codes : tensor<2x4xi8> to tensor<2x4xf32>
  %scaled = arith.mulf %values, %weights : tensor<2x4xf32>
  return %scaled : tensor<2x4xf32>
}
