// GRU with no bias made one of a third of the length that its three gates need.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3753
// FIX: https://github.com/llvm/torch-mlir/pull/3753 after 20240828.999
// BUG: wrong: result 0: 8 of 8 elements differ; the worst, at [0, 1, 3], is -0.636
// TAGS: onnx
// NO-FILECHECK: The bias of zeros is folded away, whatever its length.
//
// At O3 it meets matmul/small_product_with_residual_has_no_code on rocm.
func.func @main(%tokens: !torch.vtensor<[1,2,3],f32>, %weights: !torch.vtensor<[1,12,3],f32>,
      %recurrence: !torch.vtensor<[1,12,4],f32>) -> !torch.vtensor<[1,2,4],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %states, %last = torch.operator "onnx.GRU"(%tokens, %weights, %recurrence) {torch.onnx.hidden_size = 4 : si64}
      : (!torch.vtensor<[1,2,3],f32>, !torch.vtensor<[1,12,3],f32>, !torch.vtensor<[1,12,4],f32>)
      -> (!torch.vtensor<[1,1,2,4],f32>, !torch.vtensor<[1,2,4],f32>)
  return %last : !torch.vtensor<[1,2,4],f32>
}
