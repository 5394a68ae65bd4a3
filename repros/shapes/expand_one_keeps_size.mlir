// Expand took a 1 in its target shape for the new size, where it means that the size stays.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3001
// FIX: https://github.com/llvm/torch-mlir/pull/3001 after 20240226.813
// BUG: run-error: iree-run-module timed out
// BUG: check: maxsi
// TIMEOUT: 10
// TAGS: onnx
//
// Each new size is the larger of the old one and the one that is asked for.
// RUN(iree>=20240226.813): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<2xi64> to tensor<1xi64>
// CHECK: arith.{{maxsi|maxui|cmpi sg[te]}}
func.func @main(%x: !torch.vtensor<[?,1],f32>, %shape: !torch.vtensor<[2],si64>) -> !torch.vtensor<[?,?],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %wide = torch.operator "onnx.Expand"(%x, %shape)
      : (!torch.vtensor<[?,1],f32>, !torch.vtensor<[2],si64>) -> !torch.vtensor<[?,?],f32>
  return %wide : !torch.vtensor<[?,?],f32>
}
