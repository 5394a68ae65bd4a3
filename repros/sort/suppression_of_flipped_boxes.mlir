// Non-maximum suppression gave a box with swapped corners a negative side, and so missed its overlap.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4696
// FIX: https://github.com/llvm/torch-mlir/pull/4696 after 3.12.0
// BUG: wrong: result 0: shape [3, 3], expected [2, 3]
// BUG: check: arith.cmpf olt
// TAGS: onnx
//
// The corners of each box are put in order.
// RUN(iree>=3.12): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<3x4xf32> to tensor<3x2xf32>
// CHECK: tensor<3x2xf32>, tensor<3x2xf32>)
// CHECK-NEXT: ^bb0
// CHECK-NEXT: arith.cmpf olt
func.func @main(%boxes: !torch.vtensor<[1,3,4],f32>, %scores: !torch.vtensor<[1,1,3],f32>)
    -> !torch.vtensor<[?,3],si64> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %most = torch.vtensor.literal(dense<3> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %overlap = torch.vtensor.literal(dense<0.5> : tensor<1xf32>) : !torch.vtensor<[1],f32>
  %kept = torch.operator "onnx.NonMaxSuppression"(%boxes, %scores, %most, %overlap)
      : (!torch.vtensor<[1,3,4],f32>, !torch.vtensor<[1,1,3],f32>, !torch.vtensor<[1],si64>,
        !torch.vtensor<[1],f32>) -> !torch.vtensor<[?,3],si64>
  return %kept : !torch.vtensor<[?,3],si64>
}
