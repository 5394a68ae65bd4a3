// index_put with two 1x3 indices and a vector of values gave the scatter indices and values of different shapes.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3465
// ISSUE: https://github.com/llvm/torch-mlir/issues/3433
// ISSUE: https://github.com/llvm/torch-mlir/pull/2407
// FIX: https://github.com/llvm/torch-mlir/pull/3487 after 20240621.931
// BUG: error: mismatch in shape of indices and update
// TAGS: torch, scatter
//
// The indices are broadcast to three (row, column) pairs, one for each value of a single scatter.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: iree_linalg_ext.scatter
// CHECK-SAME: tensor<3{{(x1)*}}xi64>, tensor<3x2xi{{32|64}}>
// CHECK-NOT: iree_linalg_ext.scatter
!target = !torch.vtensor<[2,4],si64>
!rows = !torch.vtensor<[1,3],si64>
!columns = !torch.vtensor<[1,3],si64>
!values = !torch.vtensor<[3],si64>
func.func @main(%x: !target, %rows: !rows, %columns: !columns, %values: !values) -> !target {
  %accumulate = torch.constant.bool false
  %indices = torch.prim.ListConstruct %rows, %columns : (!rows, !columns) -> !torch.list<vtensor>
  %updated = torch.aten.index_put.hacked_twin %x, %indices, %values, %accumulate
      : !target, !torch.list<vtensor>, !values, !torch.bool -> !target
  return %updated : !target
}
