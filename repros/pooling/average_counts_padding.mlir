// An average pool that leaves its padding out of the count did not compile.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3235
// FIX: https://github.com/llvm/torch-mlir/pull/3235 after 20240410.859
// BUG: error: failed to legalize operation 'torch.aten.avg_pool2d'
// TAGS: onnx
//
// Each window works out how much of it lies in the image.
// RUN(iree>=20240410.859): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.pooling_nchw_sum {{.*}}tensor<1x2x7x7xf32>
// CHECK: arith.minsi
// CHECK: arith.divf
func.func @main(%image: !torch.vtensor<[1,2,5,5],f32>) -> !torch.vtensor<[1,2,5,5],f32>
    attributes {torch.onnx_meta.opset_version = 19 : si64} {
  %pooled = torch.operator "onnx.AveragePool"(%image)
      {torch.onnx.kernel_shape = [3 : si64, 3 : si64], torch.onnx.pads = [1 : si64, 1 : si64, 1 : si64, 1 : si64],
        torch.onnx.strides = [1 : si64, 1 : si64]} : (!torch.vtensor<[1,2,5,5],f32>) -> !torch.vtensor<[1,2,5,5],f32>
  return %pooled : !torch.vtensor<[1,2,5,5],f32>
}
