// Shape with a start and no end left out the last size.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3843
// FIX: https://github.com/llvm/torch-mlir/pull/3843 after 20241104.1068
// BUG: wrong: result 0: shape [1], expected [2]
// BUG: check: [1] [2] [1] : tensor<3xi64> to tensor<2xi64>
// TAGS: onnx
//
// Two of the three sizes are kept.
// RUN(iree>=20241104.1068): FileCheck %s --input-file=%{ir:input}
// CHECK: [1] [2] [1] : tensor<3xi64> to tensor<2xi64>
func.func @main(%x: !torch.vtensor<[?,?,?],f32>) -> !torch.vtensor<[?],si64>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %sizes = torch.operator "onnx.Shape"(%x) {torch.onnx.start = 1 : si64}
      : (!torch.vtensor<[?,?,?],f32>) -> !torch.vtensor<[?],si64>
  return %sizes : !torch.vtensor<[?],si64>
}
