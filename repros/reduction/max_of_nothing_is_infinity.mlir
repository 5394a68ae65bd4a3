// ReduceMax over an empty axis gave plus infinity in place of minus infinity.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3598
// FIX: https://github.com/llvm/torch-mlir/pull/3598 after 20240724.964
// BUG: wrong: result 0: 2 of 2 elements differ; the worst, at [0, 0], is inf
// BUG: check: 0xFF800000
// TAGS: onnx
//
// The result is filled with minus infinity.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.constant {{(dense<)?}}0xFF800000
// CHECK: tensor<2x1xf32>
!column = !torch.vtensor<[2,1],f32>
func.func @main(%so_far: !column) -> !column attributes {torch.onnx_meta.opset_version = 20 : si64} {
  %nothing = torch.vtensor.literal(dense<> : tensor<2x0xf32>) : !torch.vtensor<[2,0],f32>
  %axes = torch.vtensor.literal(dense<1> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %largest = torch.operator "onnx.ReduceMax"(%nothing, %axes) {torch.onnx.keepdims = 1 : si64}
      : (!torch.vtensor<[2,0],f32>, !torch.vtensor<[1],si64>) -> !column
  %running = torch.aten.maximum %so_far, %largest : !column, !column -> !column
  return %running : !column
}
