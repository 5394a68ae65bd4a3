// Once its None indices were decomposed into aranges, an accumulating index_put had too many indices to lower.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2407
// BUG: error: failed to legalize operation 'torch.aten.{{_?}}index_put
// REFERENCE: index_put_four_indices_accumulate.py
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
!batches = !torch.vtensor<[2,1,1,1],si64>
!channels = !torch.vtensor<[3,1,1],si64>
func.func @main(%x: !target, %rows: !rows, %columns: !columns, %values: !values) -> !target {
  %batches = torch.vtensor.literal(dense<[[[[0]]], [[[1]]]]> : tensor<2x1x1x1xsi64>) : !batches
  %channels = torch.vtensor.literal(dense<[[[0]], [[1]], [[2]]]> : tensor<3x1x1xsi64>) : !channels
  %accumulate = torch.constant.bool true
  %indices = torch.prim.ListConstruct %batches, %channels, %rows, %columns
      : (!batches, !channels, !rows, !columns) -> !torch.list<vtensor>
  %summed = torch.aten.index_put.hacked_twin %x, %indices, %values, %accumulate
      : !target, !torch.list<vtensor>, !values, !torch.bool -> !target
  return %summed : !target
}
