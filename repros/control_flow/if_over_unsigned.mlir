// A StableHLO branch that only picks one of two unsigned tensors became a select that nothing converted.
//
// ISSUE: https://github.com/iree-org/iree/issues/16376
// FIX: https://github.com/iree-org/iree/pull/16523 after 20240129.785
// BUG: error: failed to legalize operation 'arith.select'
// TAGS: stablehlo
// RUN(iree>=20240129.785): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.select {{.*}} : tensor<4xi8>
func.func @main(%choice: tensor<i1>, %first: tensor<4xui8>, %second: tensor<4xui8>) -> tensor<4xui8> {
  %chosen = "stablehlo.if"(%choice) ({
    stablehlo.return %first : tensor<4xui8>
  }, {
    stablehlo.return %second : tensor<4xui8>
  }) : (tensor<i1>) -> tensor<4xui8>
  %squares = stablehlo.multiply %chosen, %chosen : tensor<4xui8>
  return %squares : tensor<4xui8>
}
