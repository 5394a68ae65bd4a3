// ReduceProd that drops its axis guessed the result's shape by matching sizes.
//
// ISSUE: https://github.com/iree-org/iree/issues/24181
// FIX: https://github.com/llvm/torch-mlir/pull/4540 after 3.11.0
// BUG: error: 'tensor.reshape' op length of shape operand differs from the result's tensor rank
// TAGS: onnx
//
// The reduced axis is the one that goes.
// RUN(iree>=3.11): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<3x1x4xf32> into tensor<3x4xf32>
func.func @main(%x: !torch.vtensor<[3,2,4],f32>) -> !torch.vtensor<[3,4],f32>
    attributes {torch.onnx_meta.opset_version = 18 : si64} {
  %axes = torch.vtensor.literal(dense<1> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %products = torch.operator "onnx.ReduceProd"(%x, %axes) {torch.onnx.keepdims = 0 : si64}
      : (!torch.vtensor<[3,2,4],f32>, !torch.vtensor<[1],si64>) -> !torch.vtensor<[3,4],f32>
  return %products : !torch.vtensor<[3,4],f32>
}
