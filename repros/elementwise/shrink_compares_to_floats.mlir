// Shrink gave its two comparisons a float result type.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3603
// FIX: https://github.com/llvm/torch-mlir/pull/3603 after 20240724.964
// BUG: error: 'linalg.yield' op type of yield operand 1 ('i1') doesn't match the element type
// TAGS: onnx
//
// The comparisons give booleans.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: ins({{.*}}tensor<8xf32>) outs({{.*}}tensor<8xi1>)
// CHECK: arith.cmpf olt
// CHECK: ins({{.*}}tensor<8xf32>) outs({{.*}}tensor<8xi1>)
// CHECK: arith.cmpf ogt
func.func @main(%x: !torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %y = torch.operator "onnx.Shrink"(%x) {torch.onnx.lambd = 1.5 : f32, torch.onnx.bias = 1.5 : f32}
      : (!torch.vtensor<[8],f32>) -> !torch.vtensor<[8],f32>
  return %y : !torch.vtensor<[8],f32>
}
