// An accumulating index_put whose first two of four indices are None gave a module that crashed when run.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2407
// BUG: run-error: iree-run-module crashed
// TAGS: torch, scatter
//
// Indices repeat, so the scatter must add, and must not take them to be unique.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: iree_linalg_ext.scatter
// CHECK-SAME: unique_indices(false)
// CHECK: arith.addf
func.func @main(%x: !torch.vtensor<[2,3,4,5],f32>, %rows: !torch.vtensor<[6,1],si64>, %columns: !torch.vtensor<[7],si64>, %values: !torch.vtensor<[2,3,6,7],f32>) -> !torch.vtensor<[2,3,4,5],f32> {
  %all = torch.constant.none
  %accumulate = torch.constant.bool true
  %indices = torch.prim.ListConstruct %all, %all, %rows, %columns : (!torch.none, !torch.none, !torch.vtensor<[6,1],si64>, !torch.vtensor<[7],si64>) -> !torch.list<optional<vtensor>>
  %summed = torch.aten.index_put %x, %indices, %values, %accumulate : !torch.vtensor<[2,3,4,5],f32>, !torch.list<optional<vtensor>>, !torch.vtensor<[2,3,6,7],f32>, !torch.bool -> !torch.vtensor<[2,3,4,5],f32>
  return %summed : !torch.vtensor<[2,3,4,5],f32>
}
