// Pad's amounts come from a tensor, and its lowering took only a list of constants.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2989
// FIX: https://github.com/llvm/torch-mlir/pull/2989 after 20240226.813
// BUG: error: failed to legalize operation 'torch.aten.constant_pad_nd'
// TAGS: onnx
//
// The amounts are folded into the pad.
// RUN(iree>=20240226.813): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.pad {{.*}} low[1, 1] high[2, 2]
func.func @main(%x: !torch.vtensor<[?,?],f32>, %value: !torch.vtensor<[],f32>) -> !torch.vtensor<[?,?],f32>
    attributes {torch.onnx_meta.opset_version = 19 : si64} {
  %pads = torch.vtensor.literal(dense<[1, 1, 2, 2]> : tensor<4xsi64>) : !torch.vtensor<[4],si64>
  %padded = torch.operator "onnx.Pad"(%x, %pads, %value)
      : (!torch.vtensor<[?,?],f32>, !torch.vtensor<[4],si64>, !torch.vtensor<[],f32>) -> !torch.vtensor<[?,?],f32>
  return %padded : !torch.vtensor<[?,?],f32>
}
