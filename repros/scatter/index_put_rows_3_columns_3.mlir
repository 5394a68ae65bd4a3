// index_put with two index vectors needs no broadcast, and must stay right when the forms that do are mended.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2407
// TAGS: torch, scatter
//
// The indices are broadcast to three (row, column) pairs, for one scatter.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: iree_linalg_ext.scatter
// CHECK-SAME: tensor<3x2xi{{32|64}}>
// CHECK-NOT: iree_linalg_ext.scatter
func.func @main(%x: !torch.vtensor<[2,4],si64>, %rows: !torch.vtensor<[3],si64>, %columns: !torch.vtensor<[3],si64>, %values: !torch.vtensor<[3],si64>) -> !torch.vtensor<[2,4],si64> {
  %accumulate = torch.constant.bool false
  %indices = torch.prim.ListConstruct %rows, %columns : (!torch.vtensor<[3],si64>, !torch.vtensor<[3],si64>) -> !torch.list<vtensor>
  %updated = torch.aten.index_put.hacked_twin %x, %indices, %values, %accumulate : !torch.vtensor<[2,4],si64>, !torch.list<vtensor>, !torch.vtensor<[3],si64>, !torch.bool -> !torch.vtensor<[2,4],si64>
  return %updated : !torch.vtensor<[2,4],si64>
}
