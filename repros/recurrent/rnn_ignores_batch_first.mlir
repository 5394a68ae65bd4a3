// RNN ignored a layout that puts the batch first, and gave its last state the wrong shape.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3620
// FIX: https://github.com/llvm/torch-mlir/pull/3620 after 20240724.964
// BUG: error: failed to materialize conversion for result #1 of operation 'torch.operator'
// TAGS: onnx
// NO-FILECHECK: Time and batch have one size here, so the two layouts differ only in their values.
//
// From 3.11.0 on, it meets matmul/small_product_with_residual_has_no_code on rocm.
func.func @main(%tokens: !torch.vtensor<[2,2,3],f32>, %weights: !torch.vtensor<[1,4,3],f32>,
      %recurrence: !torch.vtensor<[1,4,4],f32>) -> !torch.vtensor<[2,1,4],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %states, %last = torch.operator "onnx.RNN"(%tokens, %weights, %recurrence)
      {torch.onnx.hidden_size = 4 : si64, torch.onnx.layout = 1 : si64}
      : (!torch.vtensor<[2,2,3],f32>, !torch.vtensor<[1,4,3],f32>, !torch.vtensor<[1,4,4],f32>)
      -> (!torch.vtensor<[2,2,1,4],f32>, !torch.vtensor<[2,1,4],f32>)
  return %last : !torch.vtensor<[2,1,4],f32>
}
