// The control for llama_layer: decode loses its update of the cache's second shard. Prefill is right,
// and the first decode step shows the loss.
//
// ISSUE: https://github.com/nod-ai/amd-shark-ai/issues/271
// EXPECT: wrong: call 1 (decode): argument 4
// EXPECT: wrong: call {{[23]}} (decode): argument 4
// EXPECT: wrong: call {{[123]}} (decode): result 0
// INPUT: sed -E -e '/^\/\//d' %S/llama_layer.mlir \
// INPUT: | sed -E '/func @decode/,$ s/aten.index_put (.11), .* -> (.*)/tensor_static_info_cast \1 : \2 to \2/'
// DEVICES: 2
// RUN-FLAGS: --parameters=model=%S/Inputs/llama_layer/parameters.safetensors
// REFERENCE: llama_layer.py
// TAGS: torch, multi-device, in-place, dynamic-shapes
//
// With --iree-opt-level=O3 it has the bug of reduction/mask_returned_beside_its_softmax.
//
// The edit has to take away just that update: decode still scatters into the first shard, and into no other.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-LABEL: util.func public @decode$async
// CHECK: iree_linalg_ext.scatter
// CHECK-NOT: iree_linalg_ext.scatter
