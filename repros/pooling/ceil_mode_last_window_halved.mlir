// An average pool that rounds its size up counted the part of its last window that hangs over the edge.
//
// ISSUE: https://github.com/iree-org/iree/issues/20432
// FIX: https://github.com/llvm/torch-mlir/pull/4144 after 3.6.0
// BUG: wrong: result 0: 10 of 18 elements differ; the worst, at [0, 0, 2, 0], is 0.399
// BUG: check: arith.minsi
// TAGS: onnx
//
// Each window works out how much of it lies in the image, by its bounds or by a pool over ones.
// RUN(iree>=3.6): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.pooling_nchw_sum {{.*}}tensor<1x2x3x3xf32>
// CHECK: {{arith.minsi|linalg.pooling_nchw_sum}}
func.func @main(%image: !torch.vtensor<[1,2,5,5],f32>) -> !torch.vtensor<[1,2,3,3],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %pooled = torch.operator "onnx.AveragePool"(%image)
      {torch.onnx.kernel_shape = [2 : si64, 2 : si64], torch.onnx.strides = [2 : si64, 2 : si64],
        torch.onnx.ceil_mode = 1 : si64, torch.onnx.count_include_pad = 0 : si64, torch.onnx.pads = [0 : si64,
        0 : si64, 0 : si64, 0 : si64]} : (!torch.vtensor<[1,2,5,5],f32>) -> !torch.vtensor<[1,2,3,3],f32>
  return %pooled : !torch.vtensor<[1,2,3,3],f32>
}
