// The index_put forms whose indices have one shape must keep their values through torch-mlir's lowering to TOSA.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2407
// PACKAGES: torch-mlir==20261001
// INPUT: torch-mlir-opt %s --mlir-print-op-generic --torchdynamo-export-to-torch-backend-pipeline \
// INPUT:   --torch-backend-to-tosa-backend-pipeline
// TAGS: torch, tosa, scatter, guard
//
// Each of the two forms writes single elements into the flattened table.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-COUNT-2: {{tensor.insert_slice|iree_linalg_ext.scatter}} {{.*}} tensor<{{(1x)?8(x1)?}}xi{{32|64}}>
!indices = !torch.list<vtensor>
!table = !torch.vtensor<[2,4],si64>
!three = !torch.vtensor<[3],si64>
!row = !torch.vtensor<[1,3],si64>
func.func @main(%table: !table, %values: !three,
                %rows_3: !three, %rows_1x3: !row,
                %columns_3: !three, %columns_1x3: !row)
    -> (!table, !table) {
  %replace = torch.constant.bool false
  %at_3_3 = torch.prim.ListConstruct %rows_3, %columns_3 : (!three, !three) -> !indices
  %put_3_3 = torch.aten.index_put.hacked_twin %table, %at_3_3, %values, %replace
      : !table, !indices, !three, !torch.bool -> !table
  %at_1x3_1x3 = torch.prim.ListConstruct %rows_1x3, %columns_1x3 : (!row, !row) -> !indices
  %put_1x3_1x3 = torch.aten.index_put.hacked_twin %table, %at_1x3_1x3, %values, %replace
      : !table, !indices, !three, !torch.bool -> !table
  return %put_3_3, %put_1x3_1x3 : !table, !table
}
