// A sharded cache that iree-turbine exports with argument affinities must keep the writes to both shards.
//
// ISSUE: https://github.com/nod-ai/amd-shark-ai/issues/271
// REQUIRES: torch
// PACKAGES: iree-turbine==3.9.0, decorator==5.3.2, iree-base-compiler==3.9.0, iree-base-runtime==3.9.0
// INPUT: %python %S/Inputs/export_sharded_cache.py affinity
// DEVICES: 2
// REFERENCE: ../multi_device/sharded_cache_update.py
// TAGS: torch, multi-device, in-place, scatter
//
// Each shard is written back on its own device. Values alone cannot show that on a CPU.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: util.func public @main$async(%[[SHARD0:[a-z0-9]+]]: !hal.buffer_view
// CHECK-SAME: %[[SHARD1:[a-z0-9]+]]: !hal.buffer_view
// CHECK: hal.tensor.alias on(#hal.device.promise<@__device_0>) {{.*}} to %[[SHARD0]] :
// CHECK: hal.tensor.alias on(#hal.device.promise<@__device_1>) {{.*}} to %[[SHARD1]] :
