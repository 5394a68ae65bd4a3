// Conv with unequal padding applied the rows' padding to the columns.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3528
// FIX: https://github.com/llvm/torch-mlir/pull/3528 after 20240621.931
// BUG: wrong: result 0: 75 of 75 elements differ; the worst, at [0, 0, 4, 3], is -6.705
// BUG: check: low[0, 0, 2, 0] high[0, 0, 0, 2]
// TAGS: onnx
//
// The rows are padded before, and the columns after.
// RUN(iree>=20240621.931): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.pad {{.*}} low[0, 0, 2, 0] high[0, 0, 0, 2]
func.func @main(%image: !torch.vtensor<[1,2,5,5],f32>, %filters: !torch.vtensor<[3,2,3,3],f32>)
    -> !torch.vtensor<[1,3,5,5],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %features = torch.operator "onnx.Conv"(%image, %filters)
      {torch.onnx.kernel_shape = [3 : si64, 3 : si64], torch.onnx.pads = [2 : si64, 0 : si64, 0 : si64, 2 : si64]}
      : (!torch.vtensor<[1,2,5,5],f32>, !torch.vtensor<[3,2,3,3],f32>) -> !torch.vtensor<[1,3,5,5],f32>
  return %features : !torch.vtensor<[1,3,5,5],f32>
}
