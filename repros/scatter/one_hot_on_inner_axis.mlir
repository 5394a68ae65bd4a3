// OneHot never moved its new axis from the end to where it was asked for.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3606
// FIX: https://github.com/llvm/torch-mlir/pull/3606 after 20240724.964
// BUG: wrong: result 0: 14 of 27 elements differ; the worst, at [0, 1, 0], is 2.0
// BUG: check: permutation
// TAGS: onnx
//
// The new axis is moved to the middle.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: {{permutation = \[0, 2, 1\]|\(d0, d2, d1\)}}
func.func @main(%labels: !torch.vtensor<[3,3],si64>, %values: !torch.vtensor<[2],f32>)
    -> !torch.vtensor<[3,3,3],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %depth = torch.vtensor.literal(dense<3> : tensor<si64>) : !torch.vtensor<[],si64>
  %hot = torch.operator "onnx.OneHot"(%labels, %depth, %values) {torch.onnx.axis = 1 : si64}
      : (!torch.vtensor<[3,3],si64>, !torch.vtensor<[],si64>, !torch.vtensor<[2],f32>) -> !torch.vtensor<[3,3,3],f32>
  return %hot : !torch.vtensor<[3,3,3],f32>
}
