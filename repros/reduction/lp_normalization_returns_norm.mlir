// LpNormalization returned the norm itself instead of the input divided by it.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3521
// FIX: https://github.com/llvm/torch-mlir/pull/3521 after 20240621.931
// BUG: wrong: result 0
// TAGS: onnx
func.func @main(%embeddings: !torch.vtensor<[?,?],f32>) -> !torch.vtensor<[?,?],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %unit = torch.operator "onnx.LpNormalization"(%embeddings) {torch.onnx.axis = -1 : si64, torch.onnx.p = 2 : si64}
      : (!torch.vtensor<[?,?],f32>) -> !torch.vtensor<[?,?],f32>
  return %unit : !torch.vtensor<[?,?],f32>
}
