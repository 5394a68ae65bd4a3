// The program of transfer_to_second_device is right with const-eval off, which is the workaround.
//
// ISSUE: https://github.com/iree-org/iree/issues/18628
// DEVICES: 2
// FLAGS: --iree-opt-const-eval=false
// REFERENCE: transfer_to_second_device.py
// TAGS: linalg, consteval, multi-device
//
// The constant still goes to the second device, and its root is taken at run time.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: math.sqrt
// CHECK: flow.tensor.transfer {{.*}} to #hal.device.affinity<@__device_1>
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %constant = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %there = flow.tensor.transfer %constant : tensor<4xf32> to #hal.device.promise<@__device_1>
  %root = math.sqrt %there : tensor<4xf32>
  %back = flow.tensor.transfer %root : tensor<4xf32> to #hal.device.promise<@__device_0>
  %sum = arith.addf %x, %back : tensor<4xf32>
  return %sum : tensor<4xf32>
}
