// Gather with an index of rank 0 built a flatten and an unflatten that were not valid.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2973
// FIX: https://github.com/llvm/torch-mlir/pull/2973 after 20240226.813
// BUG: error: failed to legalize operation 'torch.aten.view'
// TAGS: onnx
//
// One row is looked up, and loses its leading axis.
// RUN(iree>=20240226.813): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.extract {{.*}}tensor<5x3x4xf32>
// CHECK: tensor<1x3x4xf32> into tensor<3x4xf32>
func.func @main(%table: !torch.vtensor<[5,3,4],f32>, %index: !torch.vtensor<[],si64>)
    -> !torch.vtensor<[3,4],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %row = torch.operator "onnx.Gather"(%table, %index) {torch.onnx.axis = 0 : si64}
      : (!torch.vtensor<[5,3,4],f32>, !torch.vtensor<[],si64>) -> !torch.vtensor<[3,4],f32>
  return %row : !torch.vtensor<[3,4],f32>
}
