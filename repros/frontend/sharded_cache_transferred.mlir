// iree-turbine exports a write to a transferred cache shard as dead code, so the shard is never updated.
//
// ISSUE: https://github.com/nod-ai/amd-shark-ai/issues/271
// BUG: wrong: argument 1: 24 of 64 elements differ; the worst, at [3, 2, 1], is 3.41
// BUG: check: hal.tensor.alias
// REQUIRES: torch
// PACKAGES: iree-turbine==3.9.0, decorator==5.3.2, iree-base-compiler==3.9.0, iree-base-runtime==3.9.0
// INPUT: %python %S/Inputs/export_sharded_cache.py transfer
// DEVICES: 2
// REFERENCE: ../multi_device/sharded_cache_update.py
// TAGS: torch, multi-device, in-place, scatter
//
// The write is lost before IREE sees the program: only a newer pin can change this result.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-COUNT-2: hal.tensor.alias
