// A value that was both returned and put in the caller's storage never reached that storage, and the call crashed.
//
// ISSUE: https://github.com/iree-org/iree/issues/17087
// ISSUE: https://github.com/iree-org/iree/pull/17135
// FIX: https://github.com/iree-org/iree/pull/17135 after 20240410.859
// BUG: run-error: iree-run-module crashed
// BUG: wrong: argument 0
// BUG: check: stream.tensor.import
// TAGS: stablehlo, in-place
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK-COUNT-2: stream.tensor.import
func.func @main(%storage: tensor<4xf32> {iree.abi.output = 1 : index}, %values: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  %squares = stablehlo.multiply %values, %values : tensor<4xf32>
  return %squares, %squares : tensor<4xf32>, tensor<4xf32>
}
