// A dilated average pool counted the taps of its edge windows as if it were not dilated.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4671
// FIX: https://github.com/llvm/torch-mlir/pull/4671 after 3.12.0
// BUG: wrong: result 0: 9 of 25 elements differ; the worst, at [0, 0, 4, 0], is 0.348
// BUG: check: arith.ceildivsi
// TAGS: onnx
//
// The length of a window's part in the image is divided by the dilation.
// RUN(iree>=3.12): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.pooling_nchw_sum {dilations = dense<2>
// CHECK: arith.ceildivsi
func.func @main(%image: !torch.vtensor<[1,1,5,5],f32>) -> !torch.vtensor<[1,1,5,5],f32>
    attributes {torch.onnx_meta.opset_version = 19 : si64} {
  %pooled = torch.operator "onnx.AveragePool"(%image)
      {torch.onnx.kernel_shape = [2 : si64, 2 : si64], torch.onnx.dilations = [2 : si64, 2 : si64],
        torch.onnx.pads = [1 : si64, 1 : si64, 1 : si64, 1 : si64]}
      : (!torch.vtensor<[1,1,5,5],f32>) -> !torch.vtensor<[1,1,5,5],f32>
  return %pooled : !torch.vtensor<[1,1,5,5],f32>
}
