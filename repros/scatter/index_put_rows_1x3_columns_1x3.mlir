// index_put with two 1x3 indices and a vector of values gave the scatter indices and values of different shapes.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3465
// ISSUE: https://github.com/llvm/torch-mlir/issues/3433
// ISSUE: https://github.com/llvm/torch-mlir/pull/2407
// FIX: https://github.com/llvm/torch-mlir/pull/3487 after 20240621.931
// BUG: error: mismatch in shape of indices and update
// TAGS: torch, scatter
//
// The indices are broadcast to three (row, column) pairs, for one scatter.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: iree_linalg_ext.scatter
// CHECK-SAME: tensor<3x2xi{{32|64}}>
// CHECK-NOT: iree_linalg_ext.scatter
func.func @main(%x: !torch.vtensor<[2,4],si64>, %rows: !torch.vtensor<[1,3],si64>, %columns: !torch.vtensor<[1,3],si64>, %values: !torch.vtensor<[3],si64>) -> !torch.vtensor<[2,4],si64> {
  %accumulate = torch.constant.bool false
  %indices = torch.prim.ListConstruct %rows, %columns : (!torch.vtensor<[1,3],si64>, !torch.vtensor<[1,3],si64>) -> !torch.list<vtensor>
  %updated = torch.aten.index_put.hacked_twin %x, %indices, %values, %accumulate : !torch.vtensor<[2,4],si64>, !torch.list<vtensor>, !torch.vtensor<[3],si64>, !torch.bool -> !torch.vtensor<[2,4],si64>
  return %updated : !torch.vtensor<[2,4],si64>
}
