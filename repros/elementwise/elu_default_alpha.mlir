// Elu without an alpha attribute used 0 instead of 1, and so behaved like Relu.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3583
// FIX: https://github.com/llvm/torch-mlir/pull/3583 after 20240724.964
// BUG: wrong: result 0: 8 of 16 elements differ; the worst, at [7], is 0.0, expected -0.879
// BUG: check: arith.mulf
// TAGS: onnx
//
// With an alpha of 1, nothing scales exp(x) - 1. It was multiplied by 0.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: math.exp
// CHECK: arith.subf
// CHECK-NOT: arith.mulf
// CHECK: arith.addf
func.func @main(%values: !torch.vtensor<[16],f32>) -> !torch.vtensor<[16],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %activated = torch.operator "onnx.Elu"(%values) : (!torch.vtensor<[16],f32>) -> !torch.vtensor<[16],f32>
  return %activated : !torch.vtensor<[16],f32>
}
