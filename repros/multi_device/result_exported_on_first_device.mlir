// A torch result computed on the second device was exported on the first, the default.
//
// ISSUE: https://github.com/iree-org/iree/issues/20381
// FIX: https://github.com/iree-org/iree/pull/20382 after 3.3.0
// BUG: check: stream.tensor.export
// DEVICES: 2
// TAGS: torch, multi-device
// RUN: FileCheck %s --input-file=%{ir:stream}
// CHECK: stream.tensor.export on(#hal.device.affinity<@__device_1>) {{.*}} : tensor<4x8xf32>
!Rows = !torch.vtensor<[4,8],f32>
func.func @main(%rows: !Rows {iree.abi.affinity = #hal.device.promise<@__device_1>}) -> !Rows {
  %squares = torch.aten.mul.Tensor %rows, %rows : !Rows, !Rows -> !Rows
  return %squares : !Rows
}
