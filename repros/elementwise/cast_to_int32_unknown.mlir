// Cast's table of types lacked int32.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2982
// FIX: https://github.com/llvm/torch-mlir/pull/2982 after 20240226.813
// BUG: error: failed to legalize operation 'torch.operator'{{[\s\S]*}}ConvertTorchOnnxToTorch
// TAGS: onnx
//
// The cast is one truncation.
// RUN(iree>=20240226.813): FileCheck %s --input-file=%{ir:input}
// CHECK: outs({{.*}}tensor<6xi32>)
// CHECK: arith.trunci {{.*}} i64 to i32
func.func @main(%x: !torch.vtensor<[6],si64>) -> !torch.vtensor<[6],si32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %narrow = torch.operator "onnx.Cast"(%x) {torch.onnx.to = 6 : si64}
      : (!torch.vtensor<[6],si64>) -> !torch.vtensor<[6],si32>
  return %narrow : !torch.vtensor<[6],si32>
}
