// Gather with a scalar index squeezed every axis that might be 1, and not only the indexed one.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3675
// FIX: https://github.com/llvm/torch-mlir/pull/3675 after 20240828.999
// BUG: error: failed to legalize operation 'torch.aten.squeeze'
// TAGS: onnx
//
// Only the indexed axis goes.
// RUN(iree>=20240828.999): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<1x4x5xf32> into tensor<4x5xf32>
func.func @main(%table: !torch.vtensor<[3,4,5],f32>, %index: !torch.vtensor<[],si64>)
    -> !torch.vtensor<[?,?],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %row = torch.operator "onnx.Gather"(%table, %index) {torch.onnx.axis = 0 : si64}
      : (!torch.vtensor<[3,4,5],f32>, !torch.vtensor<[],si64>) -> !torch.vtensor<[?,?],f32>
  return %row : !torch.vtensor<[?,?],f32>
}
