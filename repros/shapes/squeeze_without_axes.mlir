// Squeeze with no axes, which drops every axis of size 1, did not compile.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2991
// FIX: https://github.com/llvm/torch-mlir/pull/2991 after 20240410.859
// BUG: error: failed to legalize operation 'torch.operator'{{[\s\S]*}}ConvertTorchOnnxToTorch
// TAGS: onnx
//
// Both axes of size 1 go.
// RUN(iree>=20240410.859): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.collapse_shape {{.*}}tensor<1x3x1x4xf32> into tensor<3x4xf32>
func.func @main(%x: !torch.vtensor<[1,3,1,4],f32>) -> !torch.vtensor<[3,4],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %matrix = torch.operator "onnx.Squeeze"(%x) : (!torch.vtensor<[1,3,1,4],f32>) -> !torch.vtensor<[3,4],f32>
  %y = torch.operator "onnx.Neg"(%matrix) : (!torch.vtensor<[3,4],f32>) -> !torch.vtensor<[3,4],f32>
  return %y : !torch.vtensor<[3,4],f32>
}
