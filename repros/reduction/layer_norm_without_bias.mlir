// LayerNormalization was refused without its optional bias.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4709
// FIX: https://github.com/llvm/torch-mlir/pull/4709 after 3.12.0
// BUG: error: failed to legalize operation 'torch.operator'{{[\s\S]*}}ConvertTorchOnnxToTorch
// TAGS: onnx
//
// The scale is the last thing to be applied.
// RUN(iree>=3.12): FileCheck %s --input-file=%{ir:input}
// CHECK: math.rsqrt
// CHECK: ins({{.*}}tensor<2x16xf32>, tensor<16xf32>)
// CHECK: arith.mulf
// CHECK-NOT: arith.addf
func.func @main(%x: !torch.vtensor<[2,16],f32>, %scale: !torch.vtensor<[16],f32>)
    -> !torch.vtensor<[2,16],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %normed = torch.operator "onnx.LayerNormalization"(%x, %scale) {torch.onnx.axis = -1 : si64}
      : (!torch.vtensor<[2,16],f32>, !torch.vtensor<[16],f32>) -> !torch.vtensor<[2,16],f32>
  return %normed : !torch.vtensor<[2,16],f32>
}
