// A result that is pinned to one device was written by another, which need not have access to that memory.
//
// ISSUE: https://github.com/iree-org/iree/issues/21361
// FIX: https://github.com/iree-org/iree/pull/24748 after 3.11.0
// BUG: check: stream.cmd.execute
// DEVICES: 2
// TAGS: linalg, multi-device
// TARGETS: cpu
//
// On the emulator, IREE's hip driver crashes in some runs of this program, whatever the compiler does. Its cleanup
// thread dies in iree_hal_hip_buffer_release_callback.
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK: stream.cmd.dispatch
// CHECK: stream.cmd.execute on(#hal.device.affinity<@__device_0>)
// CHECK: stream.cmd.copy {{.*}} !stream.resource<transient>{{.*}} -> !stream.resource<external>
#first = #hal.device.promise<@__device_0>
#second = #hal.device.promise<@__device_1>
func.func @main(%values: tensor<4xf32> {iree.abi.affinity = #first}) -> (tensor<4xf32> {iree.abi.affinity = #first}) {
  %sent = flow.tensor.transfer %values : tensor<4xf32> to #second
  %squares = arith.mulf %sent, %sent : tensor<4xf32>
  %returned = flow.tensor.transfer %squares : tensor<4xf32> to #first
  return %returned : tensor<4xf32>
}
