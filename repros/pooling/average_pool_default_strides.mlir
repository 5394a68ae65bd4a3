// AveragePool with no strides got one stride for two axes.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3076
// FIX: https://github.com/llvm/torch-mlir/pull/3076 after 20240226.813
// BUG: crash: iree-compile crashed in pass ConvertTorchToLinalg
// TAGS: onnx
//
// Both axes have a stride of 1.
// RUN(iree>=20240226.813): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.pooling_nchw_sum {{.*}}strides = dense<1> : vector<2xi64>{{.*}}tensor<1x2x4x4xf32>
func.func @main(%image: !torch.vtensor<[1,2,5,5],f32>) -> !torch.vtensor<[1,2,4,4],f32>
    attributes {torch.onnx_meta.opset_version = 19 : si64} {
  %pooled = torch.operator "onnx.AveragePool"(%image) {torch.onnx.kernel_shape = [2 : si64, 2 : si64]}
      : (!torch.vtensor<[1,2,5,5],f32>) -> !torch.vtensor<[1,2,4,4],f32>
  return %pooled : !torch.vtensor<[1,2,4,4],f32>
}
