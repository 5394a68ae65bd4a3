// torch-mlir's lowering to TOSA refuses an index_put whose indices differ in shape.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2407
// PACKAGES: torch-mlir==20261001
// TARGETS: cpu
// TAGS: torch, tosa, scatter
//
// NO-FILECHECK: torch-mlir gives no IR, so nothing reaches IREE.
//
// When a form is lowered at last, move it to index_put_through_tosa.
// RUN: torch-mlir-opt %S/../scatter/index_put_rows_1x1_columns_3.mlir \
// RUN:   --torchdynamo-export-to-torch-backend-pipeline --torch-backend-to-tosa-backend-pipeline
// EXPECT: check: RUN 1 failed: error: failed to legalize operation 'torch.aten.index_put.hacked_twin'
// RUN: torch-mlir-opt %S/../scatter/index_put_rows_1x1_columns_1x3.mlir \
// RUN:   --torchdynamo-export-to-torch-backend-pipeline --torch-backend-to-tosa-backend-pipeline
// EXPECT: check: RUN 2 failed: error: failed to legalize operation 'torch.aten.index_put.hacked_twin'
// RUN: torch-mlir-opt %S/../scatter/index_put_rows_3_columns_1x3.mlir \
// RUN:   --torchdynamo-export-to-torch-backend-pipeline --torch-backend-to-tosa-backend-pipeline
// EXPECT: check: RUN 3 failed: error: failed to legalize operation 'torch.aten.index_put.hacked_twin'
// RUN: torch-mlir-opt %S/../scatter/index_put_rows_1x3_columns_3.mlir \
// RUN:   --torchdynamo-export-to-torch-backend-pipeline --torch-backend-to-tosa-backend-pipeline
// EXPECT: check: RUN 4 failed: error: failed to legalize operation 'torch.aten.index_put.hacked_twin'
func.func @main() {
  return
}
