// Pad refused a list of amounts whose length was not known, although the rank of its operand fixes it.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3214
// FIX: https://github.com/llvm/torch-mlir/pull/3214 after 20240410.859
// BUG: error: failed to legalize operation 'torch.operator'{{[\s\S]*}}ConvertTorchOnnxToTorch
// TAGS: onnx
//
// Four amounts are read, for the two axes.
// RUN(iree>=20240410.859): FileCheck %s --input-file=%{ir:input}
// CHECK-COUNT-4: tensor<?xi64> to tensor<1xi64>
// CHECK: tensor.pad
func.func @main(%x: !torch.vtensor<[3,4],f32>, %pads: !torch.vtensor<[?],si64>) -> !torch.vtensor<[?,?],f32>
    attributes {torch.onnx_meta.opset_version = 19 : si64} {
  %padded = torch.operator "onnx.Pad"(%x, %pads)
      : (!torch.vtensor<[3,4],f32>, !torch.vtensor<[?],si64>) -> !torch.vtensor<[?,?],f32>
  return %padded : !torch.vtensor<[?,?],f32>
}
