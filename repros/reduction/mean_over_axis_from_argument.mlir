// ReduceMean did not compile when its axis came from an argument, although the result's shape tells which it is.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3008
// FIX: https://github.com/llvm/torch-mlir/pull/3008 after 20240410.859
// BUG: error: failed to legalize operation 'torch.aten.sum.dim_IntList'
// TAGS: onnx
//
// The second axis is reduced.
// RUN(iree>=20240410.859): FileCheck %s --input-file=%{ir:input}
// CHECK: ["parallel", "reduction"]{{.*}}tensor<3x4xf32>) outs({{.*}}tensor<3xf32>)
func.func @main(%x: !torch.vtensor<[3,4],f32>, %axes: !torch.vtensor<[1],si64>) -> !torch.vtensor<[3],f32>
    attributes {torch.onnx_meta.opset_version = 18 : si64} {
  %mean = torch.operator "onnx.ReduceMean"(%x, %axes) {torch.onnx.keepdims = 0 : si64}
      : (!torch.vtensor<[3,4],f32>, !torch.vtensor<[1],si64>) -> !torch.vtensor<[3],f32>
  return %mean : !torch.vtensor<[3],f32>
}
