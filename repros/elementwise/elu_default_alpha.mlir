// Elu without an alpha attribute used 0 instead of 1, and so behaved like Relu.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3583
// FIX: https://github.com/llvm/torch-mlir/pull/3583 after 20240724.964
// BUG: wrong: result 0
// TAGS: onnx
func.func @main(%values: !torch.vtensor<[16],f32>) -> !torch.vtensor<[16],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %activated = torch.operator "onnx.Elu"(%values) : (!torch.vtensor<[16],f32>) -> !torch.vtensor<[16],f32>
  return %activated : !torch.vtensor<[16],f32>
}
