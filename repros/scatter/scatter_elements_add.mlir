// ScatterElements with a reduction became an op that nothing lowered.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3754
// FIX: https://github.com/llvm/torch-mlir/pull/3754 after 20240828.999
// BUG: error: failed to legalize operation 'torch.constant.int'
// TAGS: onnx
//
// The scatter adds.
// RUN(iree>=20240828.999): FileCheck %s --input-file=%{ir:input}
// CHECK: iree_linalg_ext.scatter {{.*}}tensor<2x5xf32>
// CHECK: arith.addf
// CHECK-NEXT: iree_linalg_ext.yield
func.func @main(%totals: !torch.vtensor<[2,5],f32>, %indices: !torch.vtensor<[2,3],si64>,
      %updates: !torch.vtensor<[2,3],f32>) -> !torch.vtensor<[2,5],f32>
    attributes {torch.onnx_meta.opset_version = 18 : si64} {
  %start = torch.operator "onnx.Neg"(%totals) : (!torch.vtensor<[2,5],f32>) -> !torch.vtensor<[2,5],f32>
  %summed = torch.operator "onnx.ScatterElements"(%start, %indices, %updates)
      {torch.onnx.axis = 1 : si64, torch.onnx.reduction = "add"}
      : (!torch.vtensor<[2,5],f32>, !torch.vtensor<[2,3],si64>, !torch.vtensor<[2,3],f32>) -> !torch.vtensor<[2,5],f32>
  return %summed : !torch.vtensor<[2,5],f32>
}
