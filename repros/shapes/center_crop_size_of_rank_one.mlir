// CenterCropPad read each target size through a tensor of the wrong rank.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3605
// FIX: https://github.com/llvm/torch-mlir/pull/3605 after 20240724.964
// BUG: error: failed to legalize unresolved materialization from 'tensor<i64>' to 'tensor<1xi64>'
// TAGS: onnx
//
// The crop starts at half of what is cut off.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.floordivsi
// CHECK: tensor.extract_slice {{.*}}tensor<8x6xf32> to tensor<?x6xf32>
func.func @main(%image: !torch.vtensor<[8,6],f32>) -> !torch.vtensor<[4,4],f32>
    attributes {torch.onnx_meta.opset_version = 18 : si64} {
  %shape = torch.vtensor.literal(dense<[4, 4]> : tensor<2xsi64>) : !torch.vtensor<[2],si64>
  %middle = torch.operator "onnx.CenterCropPad"(%image, %shape)
      : (!torch.vtensor<[8,6],f32>, !torch.vtensor<[2],si64>) -> !torch.vtensor<[4,4],f32>
  return %middle : !torch.vtensor<[4,4],f32>
}
