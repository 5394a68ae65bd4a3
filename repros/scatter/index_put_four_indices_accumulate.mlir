// An accumulating index_put whose first two of four indices are None gave a module that crashed when run.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2407
// BUG: run-error: iree-run-module crashed
// BUG: check: dimension_map
// TAGS: torch, scatter
//
// All four dimensions are indexed. Indices repeat, so the scatter must add, and must not take them to be unique.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: iree_linalg_ext.scatter {{.*}}dimension_map = [0, 1, 2, 3]
// CHECK-SAME: unique_indices(false)
// CHECK: arith.addf
!target = !torch.vtensor<[2,3,4,5],f32>
!rows = !torch.vtensor<[6,1],si64>
!columns = !torch.vtensor<[7],si64>
!values = !torch.vtensor<[2,3,6,7],f32>
func.func @main(%x: !target, %rows: !rows, %columns: !columns, %values: !values) -> !target {
  %all = torch.constant.none
  %accumulate = torch.constant.bool true
  %indices = torch.prim.ListConstruct %all, %all, %rows, %columns
      : (!torch.none, !torch.none, !rows, !columns) -> !torch.list<optional<vtensor>>
  %summed = torch.aten.index_put %x, %indices, %values, %accumulate
      : !target, !torch.list<optional<vtensor>>, !values, !torch.bool -> !target
  return %summed : !target
}
