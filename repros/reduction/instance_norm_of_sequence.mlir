// Instance norm was decomposed as if every input had two spatial axes, so a sequence did not compile.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2960
// FIX: https://github.com/llvm/torch-mlir/pull/2960 after 20240226.813
// BUG: error: failed to legalize operation 'torch.aten.broadcast_to'
// TAGS: onnx
//
// Each channel gets statistics of its own.
// RUN(iree>=20240226.813): FileCheck %s --input-file=%{ir:input}
// CHECK: "parallel", "parallel", "reduction"{{.*}}outs({{.*}}tensor<2x3x1xf32>)
func.func @main(%x: !torch.vtensor<[2,3,8],f32>, %scale: !torch.vtensor<[3],f32>, %bias: !torch.vtensor<[3],f32>)
    -> !torch.vtensor<[2,3,8],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %normed = torch.operator "onnx.InstanceNormalization"(%x, %scale, %bias) {torch.onnx.epsilon = 1.0e-5 : f32}
      : (!torch.vtensor<[2,3,8],f32>, !torch.vtensor<[3],f32>, !torch.vtensor<[3],f32>) -> !torch.vtensor<[2,3,8],f32>
  return %normed : !torch.vtensor<[2,3,8],f32>
}
