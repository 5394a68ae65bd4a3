// The buffer that receives a transfer was allocated on the sending device.
//
// ISSUE: https://github.com/iree-org/iree/pull/19872
// FIX: https://github.com/iree-org/iree/pull/19872 after 3.1.0
// BUG: check: stream.resource.alloca
// DEVICES: 2
// TAGS: linalg, multi-device
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK: stream.resource.alloca {{.*}}@__device_1{{.*}}<transient>{%c16}
// CHECK: stream.cmd.execute on(#hal.device.affinity<@__device_0>)
#first = #hal.device.promise<@__device_0>
#second = #hal.device.promise<@__device_1>
func.func @main(%values: tensor<4xf32> {iree.abi.affinity = #first}) -> (tensor<4xf32> {iree.abi.affinity = #second}) {
  %squares = arith.mulf %values, %values : tensor<4xf32>
  %received = flow.tensor.transfer %squares : tensor<4xf32> to #second
  %doubled = arith.addf %received, %received : tensor<4xf32>
  return %doubled : tensor<4xf32>
}
