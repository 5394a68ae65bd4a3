// ReduceSum with no axes, which sums everything, did not compile.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3095
// FIX: https://github.com/llvm/torch-mlir/pull/3095 after 20240410.859
// BUG: error: failed to legalize operation 'torch.operator'{{[\s\S]*}}ConvertTorchOnnxToTorch
// TAGS: onnx
//
// Both axes are reduced.
// RUN(iree>=20240410.859): FileCheck %s --input-file=%{ir:input}
// CHECK: ["reduction", "reduction"]{{.*}}tensor<3x4xf32>) outs({{.*}}tensor<f32>)
func.func @main(%x: !torch.vtensor<[3,4],f32>) -> !torch.vtensor<[],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %total = torch.operator "onnx.ReduceSum"(%x) {torch.onnx.keepdims = 0 : si64}
      : (!torch.vtensor<[3,4],f32>) -> !torch.vtensor<[],f32>
  return %total : !torch.vtensor<[],f32>
}
