// Shape ignored its start and end, and gave every size.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3580
// FIX: https://github.com/llvm/torch-mlir/pull/3580 after 20240724.964
// BUG: error: 'tensor.from_elements' op failed to verify that operand types match result element type
// TAGS: onnx
// NO-FILECHECK: The sizes are packed differently by each release, and the values are compared.
//
// From 20241104.1068 to 3.11.0, another bug makes the result 0 on cpu.
func.func @main(%x: !torch.vtensor<[?,?,?],f32>) -> !torch.vtensor<[1],si64>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %sizes = torch.operator "onnx.Shape"(%x) {torch.onnx.start = 1 : si64, torch.onnx.end = 2 : si64}
      : (!torch.vtensor<[?,?,?],f32>) -> !torch.vtensor<[1],si64>
  return %sizes : !torch.vtensor<[1],si64>
}
