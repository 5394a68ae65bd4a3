// GroupQueryAttention split the hidden dimension into heads by a reshape with no transpose, which
// mixed up tokens and heads.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4470
// FIX: https://github.com/llvm/torch-mlir/pull/4470 after 3.10.0
// BUG: wrong: result 0: 32 of 48 elements differ; the worst, at [0, 1, 0, 3], is -0.499
// BUG: check: linalg.transpose
// TAGS: onnx, attention
//
// Query, key and value go from token-major to head-major, and the output goes back.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-COUNT-3: linalg.transpose ins({{.*}} : tensor<1x3x2x8xf32>) outs({{.*}} : tensor<1x2x3x8xf32>)
// CHECK: iree_linalg_ext.attention
// CHECK: linalg.transpose ins({{.*}} : tensor<1x2x3x8xf32>) outs({{.*}} : tensor<1x3x2x8xf32>)
!hidden = !torch.vtensor<[1,3,16],f32>
!past = !torch.vtensor<[1,2,0,8],f32>
!present = !torch.vtensor<[1,2,3,8],f32>
!length = !torch.vtensor<[1],si32>
func.func @main(%query: !hidden, %key: !hidden, %value: !hidden) -> (!present, !present, !hidden)
    attributes {torch.onnx_meta.opset_version = 17 : si64,
                torch.onnx_meta.opset_versions = {com.microsoft = 1 : si64}} {
  %past = torch.vtensor.literal(dense<> : tensor<1x2x0x8xf32>) : !past
  %last = torch.vtensor.literal(dense<2> : tensor<1xsi32>) : !length
  %total = torch.vtensor.literal(dense<3> : tensor<1xsi32>) : !length
  %output, %keys, %values = torch.operator "onnx.GroupQueryAttention"(%query, %key, %value, %past, %past, %last, %total)
      {torch.onnx.num_heads = 2 : si64, torch.onnx.kv_num_heads = 2 : si64}
      : (!hidden, !hidden, !hidden, !past, !past, !length, !length) -> (!hidden, !present, !present)
  return %keys, %values, %output : !present, !present, !hidden
}
