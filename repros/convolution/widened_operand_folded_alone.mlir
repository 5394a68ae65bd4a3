// A widening convert was folded into one operand of a StableHLO convolution, leaving the two of different types.
//
// ISSUE: https://github.com/iree-org/iree/pull/24424
// FIX: https://github.com/iree-org/iree/pull/24424 after 3.11.0
// BUG: error: expects lhs and rhs to have compatible element type
// TAGS: stablehlo
//
// The convert stays, and both operands are f32.
// RUN(iree>=3.11): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.extf {{.*}} : f16 to f32
// CHECK: linalg.conv_1d_nwc_wcf {{.*}} : tensor<1x8x2xf32>, tensor<3x2x4xf32>)
func.func @main(%signal: tensor<1x8x2xf16>, %filter: tensor<3x2x4xf32>) -> tensor<1x6x4xf32> {
  %wide = stablehlo.convert %signal : (tensor<1x8x2xf16>) -> tensor<1x8x2xf32>
  %filtered = stablehlo.convolution(%wide, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x8x2xf32>, tensor<3x2x4xf32>) -> tensor<1x6x4xf32>
  return %filtered : tensor<1x6x4xf32>
}
