// Const-eval of a constant sent to a second device crashes, on a device global that its own module lacks.
//
// ISSUE: https://github.com/iree-org/iree/issues/18628
// BUG: crash: {{Materialize(HostEncoding|Interfaces)Pass}}
// DEVICES: 2
// TAGS: linalg, consteval, multi-device, smoke
//
// NO-FILECHECK: no release compiles this. transfer_without_const_eval checks the IR of the same program.
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %constant = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %there = flow.tensor.transfer %constant : tensor<4xf32> to #hal.device.promise<@__device_1>
  %root = math.sqrt %there : tensor<4xf32>
  %back = flow.tensor.transfer %root : tensor<4xf32> to #hal.device.promise<@__device_0>
  %sum = arith.addf %x, %back : tensor<4xf32>
  return %sum : tensor<4xf32>
}
