// GroupQueryAttention had no causal mask, so the tokens of a prompt attended to later ones.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4471
// FIX: https://github.com/llvm/torch-mlir/pull/4471 after 3.10.0
// BUG: wrong: result 0: 24 of 32 elements differ; the worst, at [0, 0, 3], is -0.215
// BUG: check: arith.cmpi sle
// TAGS: onnx, attention
//
// Positions are compared, and the attention gets a mask of queries by keys.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: arith.cmpi sle
// CHECK: iree_linalg_ext.attention {{.*}} f32, tensor<1x4x4x{{i1|f32}}>) outs
!hidden = !torch.vtensor<[1,4,8],f32>
!past = !torch.vtensor<[1,1,0,8],f32>
!present = !torch.vtensor<[1,1,4,8],f32>
!length = !torch.vtensor<[1],si32>
func.func @main(%query: !hidden, %key: !hidden, %value: !hidden) -> !hidden
    attributes {torch.onnx_meta.opset_version = 17 : si64,
                torch.onnx_meta.opset_versions = {com.microsoft = 1 : si64}} {
  %past = torch.vtensor.literal(dense<> : tensor<1x1x0x8xf32>) : !past
  %last = torch.vtensor.literal(dense<3> : tensor<1xsi32>) : !length
  %total = torch.vtensor.literal(dense<4> : tensor<1xsi32>) : !length
  %output, %keys, %values = torch.operator "onnx.GroupQueryAttention"(%query, %key, %value, %past, %past, %last, %total)
      {torch.onnx.num_heads = 1 : si64, torch.onnx.kv_num_heads = 1 : si64}
      : (!hidden, !hidden, !hidden, !past, !past, !length, !length) -> (!hidden, !present, !present)
  return %output : !hidden
}
