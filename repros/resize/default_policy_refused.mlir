// Resize was refused if it spelt out the default policy for the aspect ratio.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4044
// FIX: https://github.com/llvm/torch-mlir/pull/4044 after 3.2.0
// BUG: error: failed to legalize operation 'torch.operator'{{[\s\S]*}}ConvertTorchOnnxToTorch
// TAGS: onnx
//
// The resize becomes a lookup.
// RUN(iree>=3.2): FileCheck %s --input-file=%{ir:input}
// CHECK: outs({{.*}}tensor<1x1x4x6xf32>)
// CHECK: tensor.extract {{.*}}tensor<1x1x2x3xf32>
func.func @main(%image: !torch.vtensor<[1,1,2,3],f32>) -> !torch.vtensor<[1,1,4,6],f32>
    attributes {torch.onnx_meta.opset_version = 19 : si64} {
  %sizes = torch.vtensor.literal(dense<[1, 1, 4, 6]> : tensor<4xsi64>) : !torch.vtensor<[4],si64>
  %none = torch.constant.none
  %large = torch.operator "onnx.Resize"(%image, %none, %none, %sizes)
      {torch.onnx.keep_aspect_ratio_policy = "stretch"}
      : (!torch.vtensor<[1,1,2,3],f32>, !torch.none, !torch.none, !torch.vtensor<[4],si64>)
      -> !torch.vtensor<[1,1,4,6],f32>
  return %large : !torch.vtensor<[1,1,4,6],f32>
}
