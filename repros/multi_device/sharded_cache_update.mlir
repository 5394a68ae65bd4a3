// A paged cache that was sharded over two devices lost the update of its second shard.
//
// ISSUE: https://github.com/nod-ai/amd-shark-ai/issues/271
// DEVICES: 2
// TAGS: torch, multi-device, in-place, scatter, smoke
//
// Each shard is written back on its own device. Values alone cannot show that on a CPU.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: util.func public @main$async(%[[SHARD0:[a-z0-9]+]]: !hal.buffer_view
// CHECK-SAME: %[[SHARD1:[a-z0-9]+]]: !hal.buffer_view
// CHECK: hal.tensor.alias on(#hal.device.promise<@__device_0>) {{.*}} to %[[SHARD0]] :
// CHECK: hal.tensor.alias on(#hal.device.promise<@__device_1>) {{.*}} to %[[SHARD1]] :
!shard = !torch.tensor<[8,4,2],f32>
!value = !torch.vtensor<[8,4,2],f32>
!pages = !torch.vtensor<[3],si64>
!keys = !torch.vtensor<[3,4,2],f32>
!indices = !torch.list<optional<vtensor>>
func.func @main(%shard0: !shard {iree.abi.affinity = #hal.device.promise<@__device_0>},
                %shard1: !shard {iree.abi.affinity = #hal.device.promise<@__device_1>},
                %pages: !pages {iree.abi.affinity = #hal.device.promise<@__device_0>},
                %keys0: !keys {iree.abi.affinity = #hal.device.promise<@__device_0>},
                %keys1: !keys {iree.abi.affinity = #hal.device.promise<@__device_1>}) -> !keys {
  %accumulate = torch.constant.bool false
  %old0 = torch.copy.to_vtensor %shard0 : !value
  %at0 = torch.prim.ListConstruct %pages : (!pages) -> !indices
  %new0 = torch.aten.index_put %old0, %at0, %keys0, %accumulate : !value, !indices, !keys, !torch.bool -> !value
  torch.overwrite.tensor.contents %new0 overwrites %shard0 : !value, !shard

  %here = torch_c.to_builtin_tensor %pages : !pages -> tensor<3xi64>
  %there = flow.tensor.transfer %here : tensor<3xi64> to #hal.device.promise<@__device_1>
  %pages1 = torch_c.from_builtin_tensor %there : tensor<3xi64> -> !pages
  %old1 = torch.copy.to_vtensor %shard1 : !value
  %at1 = torch.prim.ListConstruct %pages1 : (!pages) -> !indices
  %new1 = torch.aten.index_put %old1, %at1, %keys1, %accumulate : !value, !indices, !keys, !torch.bool -> !value
  torch.overwrite.tensor.contents %new1 overwrites %shard1 : !value, !shard
  %read = torch.aten.neg %keys0 : !keys -> !keys
  return %read : !keys
}
