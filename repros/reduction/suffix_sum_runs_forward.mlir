// A window sum padded at its end, JAX's reversed cumsum, was lowered to a forward scan.
//
// ISSUE: https://github.com/iree-org/iree/issues/23381
// FIX: https://github.com/iree-org/iree/pull/23397 after 3.10.0
// BUG: wrong: result 0: 18 of 18 elements differ; the worst, at [2, 5], is 5.269158, expected 1.2590092
// BUG: check: arith.subi
// TAGS: stablehlo
//
// The row is reversed, scanned, and reversed again.
// RUN(iree>=20231004.665): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.subi
// CHECK: tensor.extract
// CHECK: iree_linalg_ext.scan
// CHECK: arith.subi
// CHECK: tensor.extract
func.func @main(%steps: tensor<3x6xf32>) -> tensor<3x6xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %remaining = "stablehlo.reduce_window"(%steps, %zero) ({
  ^bb0(%sum: tensor<f32>, %step: tensor<f32>):
    %next = stablehlo.add %sum, %step : tensor<f32>
    stablehlo.return %next : tensor<f32>
  }) {window_dimensions = array<i64: 1, 6>, padding = dense<[[0, 0], [0, 5]]> : tensor<2x2xi64>}
    : (tensor<3x6xf32>, tensor<f32>) -> tensor<3x6xf32>
  return %remaining : tensor<3x6xf32>
}
