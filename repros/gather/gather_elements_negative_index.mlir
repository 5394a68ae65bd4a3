// GatherElements did not count negative indices from the end, and read from the row before.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3599
// FIX: https://github.com/llvm/torch-mlir/pull/3599 after 20240724.964
// BUG: wrong: result 0: 3 of 6 elements differ; the worst, at [2, 0], is -0.719
// BUG: check: arith.constant 5 : i64
// TAGS: onnx, gather
//
// The length of the axis is added to a negative index before the lookup.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: %[[LENGTH:[a-z0-9_]+]] = arith.constant 5 : i64
// CHECK: arith.addi %{{.*}}, %[[LENGTH]]
// CHECK: arith.select {{.*}} : i64
// CHECK: tensor.extract {{.*}} : tensor<3x5xf32>
func.func @main(%logits: !torch.vtensor<[3,5],f32>, %indices: !torch.vtensor<[3,2],si64>) -> !torch.vtensor<[3,2],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %picked = torch.operator "onnx.GatherElements"(%logits, %indices) {torch.onnx.axis = 1 : si64}
      : (!torch.vtensor<[3,5],f32>, !torch.vtensor<[3,2],si64>) -> !torch.vtensor<[3,2],f32>
  return %picked : !torch.vtensor<[3,2],f32>
}
