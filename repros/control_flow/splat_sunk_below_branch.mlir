// A splat was sunk to its first user in the same block, below an scf.if that uses it too.
//
// ISSUE: https://github.com/iree-org/iree/issues/16320
// FIX: https://github.com/iree-org/iree/pull/16363 after 20240129.785
// BUG: error: operand #0 does not dominate this use
// TAGS: linalg, in-place
// RUN(iree>=20240129.785): FileCheck %s --input-file=%{ir:stream}
// CHECK: stream.cmd.fill %c1065353216_i32
// CHECK: stream.cmd.copy %{{.*}}[%c0], %{{.*}}[%c4], %c16
func.func @main(%row: tensor<4xf32>, %steps: index) -> (tensor<8xf32>, tensor<8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %ones = arith.constant dense<1.0> : tensor<8xf32>
  %many = arith.cmpi sgt, %steps, %c1 : index
  %chosen = scf.if %many -> tensor<8xf32> {
    %low = flow.tensor.update %row, %ones[%c0] : tensor<4xf32> -> %ones as tensor<8xf32>
    scf.yield %low : tensor<8xf32>
  } else {
    %middle = flow.tensor.update %row, %ones[%c1] : tensor<4xf32> -> %ones as tensor<8xf32>
    scf.yield %middle : tensor<8xf32>
  }
  %high = flow.tensor.update %row, %ones[%c4] : tensor<4xf32> -> %ones as tensor<8xf32>
  return %chosen, %high : tensor<8xf32>, tensor<8xf32>
}
