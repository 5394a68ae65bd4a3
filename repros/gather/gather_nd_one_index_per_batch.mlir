// GatherND with one index for each batch flattened a range of axes that was empty.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3625
// FIX: https://github.com/llvm/torch-mlir/pull/3625 after 20240724.964
// BUG: error: failed to legalize operation 'torch.aten.flatten.using_ints'
// TAGS: onnx
//
// Each batch looks up one row.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: outs({{.*}}tensor<2x1x4xf32>)
// CHECK: tensor.extract {{.*}}tensor<2x3x4xf32>
func.func @main(%table: !torch.vtensor<[2,3,4],f32>, %indices: !torch.vtensor<[2,1],si64>)
    -> !torch.vtensor<[2,4],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %rows = torch.operator "onnx.GatherND"(%table, %indices) {torch.onnx.batch_dims = 1 : si64}
      : (!torch.vtensor<[2,3,4],f32>, !torch.vtensor<[2,1],si64>) -> !torch.vtensor<[2,4],f32>
  return %rows : !torch.vtensor<[2,4],f32>
}
