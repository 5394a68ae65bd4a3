// HardSigmoid computed x + alpha * beta in place of alpha * x + beta.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3239
// FIX: https://github.com/llvm/torch-mlir/pull/3239 after 20240621.931
// BUG: wrong: result 0: 3 of 8 elements differ; the worst, at [3], is 0.125
// BUG: check: arith.constant 2.5
// TAGS: onnx
//
// It is the input that is multiplied by alpha.
// RUN(iree>=20240621.931): FileCheck %s --input-file=%{ir:input}
// CHECK: %[[ALPHA:[a-z0-9_]+]] = arith.constant 2.500000e-01 : f32
// CHECK: arith.mulf %in, %[[ALPHA]]
func.func @main(%x: !torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %y = torch.operator "onnx.HardSigmoid"(%x) {torch.onnx.alpha = 0.25 : f32, torch.onnx.beta = 0.5 : f32}
      : (!torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
  return %y : !torch.vtensor<[8],f32>
}
