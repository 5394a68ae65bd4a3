// Split took its number of outputs for the size of each.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3194
// FIX: https://github.com/llvm/torch-mlir/pull/3194 after 20240410.859
// BUG: error: failed to legalize operation 'torch.constant.int'
// TAGS: onnx
//
// The last part is the one row that is left.
// RUN(iree>=20240410.859): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.extract_slice {{.*}}[3, 0] [3, 4] [1, 1]
// CHECK: tensor.extract_slice {{.*}}[6, 0] [1, 4] [1, 1]
func.func @main(%x: !torch.vtensor<[7,4],f32>)
    -> (!torch.vtensor<[3,4],f32>, !torch.vtensor<[3,4],f32>, !torch.vtensor<[1,4],f32>)
    attributes {torch.onnx_meta.opset_version = 18 : si64} {
  %first, %second, %last = torch.operator "onnx.Split"(%x)
      {torch.onnx.axis = 0 : si64, torch.onnx.num_outputs = 3 : si64}
      : (!torch.vtensor<[7,4],f32>) -> (!torch.vtensor<[3,4],f32>, !torch.vtensor<[3,4],f32>, !torch.vtensor<[1,4],f32>)
  return %first, %second, %last : !torch.vtensor<[3,4],f32>, !torch.vtensor<[3,4],f32>, !torch.vtensor<[1,4],f32>
}
