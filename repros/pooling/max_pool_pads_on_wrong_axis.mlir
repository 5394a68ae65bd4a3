// MaxPool with unequal padding put it on the wrong sides.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3611
// FIX: https://github.com/llvm/torch-mlir/pull/3611 after 20240724.964
// BUG: wrong: result 0: 38 of 50 elements differ; the worst, at [0, 1, 4, 3], is -0.551
// BUG: check: low[0, 0, 1, 0] high[0, 0, 0, 1]
// TAGS: onnx
//
// The rows are padded before, and the columns after.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.pad {{.*}} low[0, 0, 1, 0] high[0, 0, 0, 1]
func.func @main(%image: !torch.vtensor<[1,2,5,5],f32>) -> !torch.vtensor<[1,2,5,5],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %pooled = torch.operator "onnx.MaxPool"(%image)
      {torch.onnx.kernel_shape = [2 : si64, 2 : si64], torch.onnx.pads = [1 : si64, 0 : si64, 0 : si64, 1 : si64]}
      : (!torch.vtensor<[1,2,5,5],f32>) -> !torch.vtensor<[1,2,5,5],f32>
  return %pooled : !torch.vtensor<[1,2,5,5],f32>
}
