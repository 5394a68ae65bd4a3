// LpNormalization returned the norm itself instead of the input divided by it.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3521
// FIX: https://github.com/llvm/torch-mlir/pull/3521 after 20240621.931
// BUG: wrong: result 0: shape [3, 1], expected [3, 8]
// BUG: check: tensor<?x1xf32>
// TAGS: onnx
//
// The input is divided by the column of norms.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: ins({{.*}} : tensor<?x?xf32>, tensor<?x1xf32>) outs({{.*}} : tensor<?x?xf32>)
// CHECK: arith.divf
func.func @main(%embeddings: !torch.vtensor<[?,?],f32>) -> !torch.vtensor<[?,?],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %unit = torch.operator "onnx.LpNormalization"(%embeddings) {torch.onnx.axis = -1 : si64, torch.onnx.p = 2 : si64}
      : (!torch.vtensor<[?,?],f32>) -> !torch.vtensor<[?,?],f32>
  return %unit : !torch.vtensor<[?,?],f32>
}
