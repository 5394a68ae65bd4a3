// The transfer that brings a mask to another device was cloned into the attention kernel that reads the mask.
//
// ISSUE: https://github.com/iree-org/iree/pull/19838
// FIX: https://github.com/iree-org/iree/pull/19838 after 3.2.0
// BUG: error: op was not bufferized
// DEVICES: 2
// INPUT(iree<3.14): sed 's/attention <\(.*\)>$/attention {\1}/' %s
// FLAGS: --iree-dispatch-creation-enable-aggressive-fusion
// TAGS: linalg, attention, multi-device
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.executable
// CHECK-NOT: flow.tensor.transfer
// CHECK: iree_linalg_ext.{{(online_)?}}attention
// CHECK-COUNT-2: flow.tensor.transfer {{.*}}@__device_1
#q = affine_map<(b, m, d, n, e) -> (b, m, d)>
#k = affine_map<(b, m, d, n, e) -> (b, n, d)>
#v = affine_map<(b, m, d, n, e) -> (b, n, e)>
#scalar = affine_map<(b, m, d, n, e) -> ()>
#mask = affine_map<(b, m, d, n, e) -> (b, m, n)>
#out = affine_map<(b, m, d, n, e) -> (b, m, e)>
#second = #hal.device.promise<@__device_1>
!tile = tensor<2x16x16xf32>
func.func @main(%tokens: !tile, %bias: !tile) -> !tile {
  %local = flow.tensor.transfer %tokens : !tile to #second
  %mask = flow.tensor.transfer %bias : !tile to #second
  %scale = arith.constant 0.25 : f32
  %empty = tensor.empty() : !tile
  %mixed = iree_linalg_ext.attention <indexing_maps = [#q, #k, #v, #scalar, #mask, #out]>
      ins(%local, %local, %local, %scale, %mask : !tile, !tile, !tile, f32, !tile) outs(%empty : !tile) {
  ^bb0(%score: f32):
    iree_linalg_ext.yield %score : f32
  } -> !tile
  return %mixed : !tile
}
