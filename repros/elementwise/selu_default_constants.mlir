// Selu with no attributes did not use the constants of the ONNX specification.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3221
// FIX: https://github.com/llvm/torch-mlir/pull/3221 after 20240410.859
// BUG: wrong: result 0: 7 of 8 elements differ; the worst, at [7], is 0.0
// BUG: check: arith.constant 1.0507
// TAGS: onnx
//
// The specification's two constants are there.
// RUN(iree>=20240410.859): FileCheck %s --input-file=%{ir:input}
// CHECK-DAG: arith.constant 1.0507
// CHECK-DAG: arith.constant 1.6732
func.func @main(%x: !torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %y = torch.operator "onnx.Selu"(%x) : (!torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
  return %y : !torch.vtensor<[8],f32>
}
