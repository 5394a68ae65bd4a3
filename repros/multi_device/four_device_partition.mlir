// Sending slices of two tensors to four devices put an op in the partition of another device.
//
// ISSUE: https://github.com/iree-org/iree/issues/21654
// BUG: error: is not compatible with the partition affinity
// DEVICES: 4
// TAGS: linalg, multi-device
//
// Each of the other three devices runs its own product.
// RUN(iree>=3.1): FileCheck %s --input-file=%{ir:stream}
// CHECK: stream.cmd.execute on(#hal.device.affinity<@__device_1>)
// CHECK-NOT: stream.cmd.execute
// CHECK: stream.cmd.dispatch
// CHECK: stream.cmd.execute on(#hal.device.affinity<@__device_2>)
// CHECK-NOT: stream.cmd.execute
// CHECK: stream.cmd.dispatch
// CHECK: stream.cmd.execute on(#hal.device.affinity<@__device_3>)
// CHECK-NOT: stream.cmd.execute
// CHECK: stream.cmd.dispatch
!half = tensor<8x8xf32>
!whole = tensor<16x8xf32>
func.func @main(%a: !whole, %b: !whole) -> (!half, !half, !half, !half) {
  %a0 = tensor.extract_slice %a[0, 0] [8, 8] [1, 1] : !whole to !half
  %a1 = tensor.extract_slice %a[8, 0] [8, 8] [1, 1] : !whole to !half
  %b0 = tensor.extract_slice %b[0, 0] [8, 8] [1, 1] : !whole to !half
  %b1 = tensor.extract_slice %b[8, 0] [8, 8] [1, 1] : !whole to !half
  %left0 = flow.tensor.transfer %a0 : !half to #hal.device.promise<@__device_0>
  %left1 = flow.tensor.transfer %a1 : !half to #hal.device.promise<@__device_1>
  %left2 = flow.tensor.transfer %a0 : !half to #hal.device.promise<@__device_2>
  %left3 = flow.tensor.transfer %a1 : !half to #hal.device.promise<@__device_3>
  %right0 = flow.tensor.transfer %b0 : !half to #hal.device.promise<@__device_0>
  %right1 = flow.tensor.transfer %b0 : !half to #hal.device.promise<@__device_1>
  %right2 = flow.tensor.transfer %b1 : !half to #hal.device.promise<@__device_2>
  %right3 = flow.tensor.transfer %b1 : !half to #hal.device.promise<@__device_3>
  %product0 = arith.mulf %left0, %right0 : !half
  %product1 = arith.mulf %left1, %right1 : !half
  %product2 = arith.mulf %left2, %right2 : !half
  %product3 = arith.mulf %left3, %right3 : !half
  %gathered0 = flow.tensor.transfer %product0 : !half to #hal.device.promise<@__device_0>
  %gathered1 = flow.tensor.transfer %product1 : !half to #hal.device.promise<@__device_0>
  %gathered2 = flow.tensor.transfer %product2 : !half to #hal.device.promise<@__device_0>
  %gathered3 = flow.tensor.transfer %product3 : !half to #hal.device.promise<@__device_0>
  return %gathered0, %gathered1, %gathered2, %gathered3 : !half, !half, !half, !half
}
