// ThresholdedRelu was built with no result type, which crashed the compiler.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3638
// FIX: https://github.com/llvm/torch-mlir/pull/3638 after 20240724.964
// BUG: crash: iree-compile crashed in pass ConvertTorchOnnxToTorch
// TAGS: onnx
//
// The op becomes a comparison with alpha and a select.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.constant 1.500000e+00 : f32
// CHECK: arith.cmpf {{[ou](le|gt)}}
// CHECK: arith.select
func.func @main(%x: !torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %y = torch.operator "onnx.ThresholdedRelu"(%x) {torch.onnx.alpha = 1.5 : f32}
      : (!torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
  return %y : !torch.vtensor<[8],f32>
}
