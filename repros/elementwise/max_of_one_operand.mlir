// Max of a single operand crashed the compiler when that operand was an argument.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3325
// FIX: https://github.com/llvm/torch-mlir/pull/3325 after 20240410.859
// BUG: crash: iree-compile crashed in pass ConvertTorchOnnxToTorch
// TAGS: onnx
// NO-FILECHECK: The Max leaves nothing in the IR.
func.func @main(%x: !torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %same = torch.operator "onnx.Max"(%x) : (!torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
  %y = torch.operator "onnx.Neg"(%same) : (!torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
  return %y : !torch.vtensor<[8],f32>
}
