// The determinant took and put back slices whose shapes did not match, and the compiler crashed on them.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3639
// FIX: https://github.com/llvm/torch-mlir/pull/3639 after 20240724.964
// BUG: crash: iree-compile crashed in pass LLVMCPUSelectLoweringStrategy
// TAGS: onnx
//
// The pivot's row and the pivot keep the matrices' rank.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<2x3x3xf32> to tensor<2x1x3xf32>
// CHECK: tensor<2x3x3xf32> to tensor<2x1x1xf32>
func.func @main(%matrices: !torch.vtensor<[2,3,3],f32>) -> !torch.vtensor<[2],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %negated = torch.operator "onnx.Neg"(%matrices) : (!torch.vtensor<[2,3,3],f32>) -> !torch.vtensor<[2,3,3],f32>
  %volumes = torch.operator "onnx.Det"(%negated) : (!torch.vtensor<[2,3,3],f32>) -> !torch.vtensor<[2],f32>
  return %volumes : !torch.vtensor<[2],f32>
}
