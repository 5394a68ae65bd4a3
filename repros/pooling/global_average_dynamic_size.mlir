// GlobalAveragePool took the marker of an unknown size for the size of its window.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3053
// FIX: https://github.com/llvm/torch-mlir/pull/3053 after 20240226.813
// BUG: error: expected sizes to be non-negative, but got -1
// TAGS: onnx
//
// The window and the divisor come from the sizes at run time.
// RUN(iree>=20240226.813): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.pooling_nchw_sum {{.*}}tensor<?x?xf32>
// CHECK: arith.sitofp
func.func @main(%image: !torch.vtensor<[1,3,?,?],f32>) -> !torch.vtensor<[1,3,1,1],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %means = torch.operator "onnx.GlobalAveragePool"(%image)
      : (!torch.vtensor<[1,3,?,?],f32>) -> !torch.vtensor<[1,3,1,1],f32>
  return %means : !torch.vtensor<[1,3,1,1],f32>
}
