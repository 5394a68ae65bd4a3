// ScatterElements did not count negative indices from the end, and wrote to the row before.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3582
// FIX: https://github.com/llvm/torch-mlir/pull/3582 after 20240724.964
// BUG: wrong: result 0: 4 of 15 elements differ; the worst, at [2, 2], is -0.8566746, expected 0.37311465
// BUG: check: arith.addi
// TAGS: onnx, scatter
//
// Before the scatter, the length of the axis is added to each index that is negative.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-DAG: arith.addi %{{.*}}, %c5_i64
// CHECK-DAG: arith.cmpi slt, %{{.*}}, %c0_i64
// CHECK: arith.select
// CHECK: iree_linalg_ext.scatter
func.func @main(%table: !torch.vtensor<[3,5],f32>, %indices: !torch.vtensor<[3,1],si64>,
                %updates: !torch.vtensor<[3,1],f32>) -> !torch.vtensor<[3,5],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %updated = torch.operator "onnx.ScatterElements"(%table, %indices, %updates) {torch.onnx.axis = 1 : si64}
      : (!torch.vtensor<[3,5],f32>, !torch.vtensor<[3,1],si64>, !torch.vtensor<[3,1],f32>) -> !torch.vtensor<[3,5],f32>
  return %updated : !torch.vtensor<[3,5],f32>
}
