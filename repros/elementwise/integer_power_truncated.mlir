// Pow with an integer result computed in floats and then truncated, so that a power just under a whole number lost 1.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/4091
// FIX: https://github.com/llvm/torch-mlir/pull/4228 after 3.6.0
// BUG: wrong: result 0: 1 of 12 elements differ; the worst, at [11], is 168
// BUG: check: math.roundeven
// TAGS: onnx
//
// The power is rounded before it becomes an integer.
// RUN(iree>=3.6): FileCheck %s --input-file=%{ir:input}
// CHECK: math.powf
// CHECK: math.roundeven
// CHECK: arith.fptosi
func.func @main(%base: !torch.vtensor<[12],si32>, %exponent: !torch.vtensor<[12],f32>)
    -> !torch.vtensor<[12],si32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %power = torch.operator "onnx.Pow"(%base, %exponent)
      : (!torch.vtensor<[12],si32>, !torch.vtensor<[12],f32>) -> !torch.vtensor<[12],si32>
  return %power : !torch.vtensor<[12],si32>
}
