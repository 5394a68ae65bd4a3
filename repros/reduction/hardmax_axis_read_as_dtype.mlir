// Hardmax translated its axis as if it were the number of a dtype.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3624
// FIX: https://github.com/llvm/torch-mlir/pull/3624 after 20240724.964
// BUG: error: type of return operand 0 ('!torch.vtensor<[3,5],si64>') doesn't match function result type
// TAGS: onnx
//
// Each row's best place is compared with every place, and the result is a float.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: outs({{.*}}tensor<3x5xi1>)
// CHECK: arith.uitofp {{.*}} i1 to f32
func.func @main(%scores: !torch.vtensor<[3,5],f32>) -> !torch.vtensor<[3,5],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %hot = torch.operator "onnx.Hardmax"(%scores) {torch.onnx.axis = 1 : si64}
      : (!torch.vtensor<[3,5],f32>) -> !torch.vtensor<[3,5],f32>
  return %hot : !torch.vtensor<[3,5],f32>
}
