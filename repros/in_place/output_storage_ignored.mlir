// A value that was both returned and put in the caller's storage never reached that storage, and the call crashed.
//
// ISSUE: https://github.com/iree-org/iree/issues/17087
// ISSUE: https://github.com/iree-org/iree/pull/17135
// FIX: https://github.com/iree-org/iree/pull/17135 after 20240410.859
// BUG: run-error: iree-run-module crashed
// BUG: wrong: argument 0: 4 of 4 elements differ; the worst, at [2], is -2.178
// BUG: check: stream.tensor.import
// TAGS: stablehlo, in-place
//
// The caller's storage is imported, and a copy or a dispatch writes to it.
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK: %[[STORAGE:[0-9]+]] = stream.tensor.import {{.*}}%arg0 : !hal.buffer_view -> tensor<4xf32>
// CHECK: stream.cmd.execute {{.*}}%[[STORAGE]] as %[[BOUND:arg[0-9]+]]:
// CHECK: {{stream.cmd.copy .*,|rw}} %[[BOUND]][
func.func @main(%storage: tensor<4xf32> {iree.abi.output = 1 : index}, %values: tensor<4xf32>)
    -> (tensor<4xf32>, tensor<4xf32>) {
  %squares = stablehlo.multiply %values, %values : tensor<4xf32>
  return %squares, %squares : tensor<4xf32>, tensor<4xf32>
}
