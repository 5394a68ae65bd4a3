// Pad applied its amounts to the axes in reverse order.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3485
// FIX: https://github.com/llvm/torch-mlir/pull/3485 after 20240621.931
// BUG: wrong: result 0: 17 of 25 elements differ; the worst, at [2, 2], is 0.40334684, expected -2.1787894
// BUG: check: tensor.pad
// TAGS: onnx
//
// Two rows go above the tile, and two columns to its right.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.pad {{.*}} low[2, 0] high[0, 2]
func.func @main(%tile: !torch.vtensor<[3,3],f32>) -> !torch.vtensor<[5,5],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %pads = torch.vtensor.literal(dense<[2, 0, 0, 2]> : tensor<4xsi64>) : !torch.vtensor<[4],si64>
  %padded = torch.operator "onnx.Pad"(%tile, %pads) {torch.onnx.mode = "constant"}
      : (!torch.vtensor<[3,3],f32>, !torch.vtensor<[4],si64>) -> !torch.vtensor<[5,5],f32>
  return %padded : !torch.vtensor<[5,5],f32>
}
