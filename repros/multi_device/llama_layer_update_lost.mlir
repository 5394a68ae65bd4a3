// The control for llama_layer: decode loses its update of the cache's second shard. Prefill is right,
// and the first decode step shows the loss.
//
// ISSUE: https://github.com/nod-ai/amd-shark-ai/issues/271
// EXPECT: wrong: call 1 (decode): argument 4
// EXPECT: wrong: call {{[23]}} (decode): argument 4
// EXPECT: wrong: call {{[123]}} (decode): result 0
// INPUT: sed -E -e '/^\/\//d' -e '/func @decode/,$ s/torch.aten.index_put (.11), .* -> (.*)/torch.tensor_static_info_cast \1 : \2 to \2/' %S/llama_layer.mlir
// DEVICES: 2
// RUN-FLAGS: --parameters=model=%S/Inputs/llama_layer/parameters.safetensors
// REFERENCE: llama_layer.py
// TAGS: torch, multi-device, in-place, dynamic-shapes
