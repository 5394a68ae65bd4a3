// Const-eval of a constant sent to a second device crashes, on a device global that its own module lacks.
//
// ISSUE: https://github.com/iree-org/iree/issues/18628
// BUG: crash: {{Materialize(HostEncoding|Interfaces)Pass}}
// DEVICES: 2
// TAGS: linalg, consteval, multi-device, smoke
//
// Both devices are still declared once constants are evaluated.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: util.global private @__device_0
// CHECK: util.global private @__device_1
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %constant = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %there = flow.tensor.transfer %constant : tensor<4xf32> to #hal.device.promise<@__device_1>
  %root = math.sqrt %there : tensor<4xf32>
  %back = flow.tensor.transfer %root : tensor<4xf32> to #hal.device.promise<@__device_0>
  %sum = arith.addf %x, %back : tensor<4xf32>
  return %sum : tensor<4xf32>
}
