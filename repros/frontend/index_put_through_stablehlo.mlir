// Every index_put form must keep its values through torch-mlir's own lowering to StableHLO.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2407
// PACKAGES: torch-mlir==20261001
// INPUT: torch-mlir-opt %s --torchdynamo-export-to-torch-backend-pipeline \
// INPUT:   --torch-backend-to-stablehlo-backend-pipeline
// REFERENCE: index_put_forms.py
// TAGS: torch, stablehlo, scatter
//
// Each of the eight forms becomes a scatter, the last two into the image.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-COUNT-6: iree_linalg_ext.scatter {{.*}} outs({{.*}} : tensor<2x4xi{{32|64}}>)
// CHECK-COUNT-2: iree_linalg_ext.scatter {{.*}} outs({{.*}} : tensor<2x3x4x5xf32>)
!some_indices = !torch.list<optional<vtensor>>
!batches = !torch.vtensor<[2,1,1,1],si64>
!channels = !torch.vtensor<[3,1,1],si64>
!indices = !torch.list<vtensor>
!table = !torch.vtensor<[2,4],si64>
!one = !torch.vtensor<[1,1],si64>
!three = !torch.vtensor<[3],si64>
!row = !torch.vtensor<[1,3],si64>
!image = !torch.vtensor<[2,3,4,5],f32>
!ys = !torch.vtensor<[6,1],si64>
!xs = !torch.vtensor<[7],si64>
!addends = !torch.vtensor<[2,3,6,7],f32>
func.func @main(%table: !table, %values: !three,
                %rows_1x1: !one, %rows_3: !three, %rows_1x3: !row,
                %columns_3: !three, %columns_1x3: !row,
                %image: !image, %ys: !ys, %xs: !xs, %addends: !addends)
    -> (!table, !table, !table, !table, !table, !table, !image, !image) {
  %replace = torch.constant.bool false
  %at_1x1_3 = torch.prim.ListConstruct %rows_1x1, %columns_3 : (!one, !three) -> !indices
  %put_1x1_3 = torch.aten.index_put.hacked_twin %table, %at_1x1_3, %values, %replace
      : !table, !indices, !three, !torch.bool -> !table
  %at_1x1_1x3 = torch.prim.ListConstruct %rows_1x1, %columns_1x3 : (!one, !row) -> !indices
  %put_1x1_1x3 = torch.aten.index_put.hacked_twin %table, %at_1x1_1x3, %values, %replace
      : !table, !indices, !three, !torch.bool -> !table
  %at_3_3 = torch.prim.ListConstruct %rows_3, %columns_3 : (!three, !three) -> !indices
  %put_3_3 = torch.aten.index_put.hacked_twin %table, %at_3_3, %values, %replace
      : !table, !indices, !three, !torch.bool -> !table
  %at_3_1x3 = torch.prim.ListConstruct %rows_3, %columns_1x3 : (!three, !row) -> !indices
  %put_3_1x3 = torch.aten.index_put.hacked_twin %table, %at_3_1x3, %values, %replace
      : !table, !indices, !three, !torch.bool -> !table
  %at_1x3_3 = torch.prim.ListConstruct %rows_1x3, %columns_3 : (!row, !three) -> !indices
  %put_1x3_3 = torch.aten.index_put.hacked_twin %table, %at_1x3_3, %values, %replace
      : !table, !indices, !three, !torch.bool -> !table
  %at_1x3_1x3 = torch.prim.ListConstruct %rows_1x3, %columns_1x3 : (!row, !row) -> !indices
  %put_1x3_1x3 = torch.aten.index_put.hacked_twin %table, %at_1x3_1x3, %values, %replace
      : !table, !indices, !three, !torch.bool -> !table

  %add = torch.constant.bool true
  %all = torch.constant.none
  %at = torch.prim.ListConstruct %all, %all, %ys, %xs : (!torch.none, !torch.none, !ys, !xs) -> !some_indices
  %summed = torch.aten.index_put %image, %at, %addends, %add : !image, !some_indices, !addends, !torch.bool -> !image
  %batches = torch.vtensor.literal(dense<[[[[0]]], [[[1]]]]> : tensor<2x1x1x1xsi64>) : !batches
  %channels = torch.vtensor.literal(dense<[[[0]], [[1]], [[2]]]> : tensor<3x1x1xsi64>) : !channels
  %at_decomposed = torch.prim.ListConstruct %batches, %channels, %ys, %xs : (!batches, !channels, !ys, !xs) -> !indices
  %summed_decomposed = torch.aten.index_put.hacked_twin %image, %at_decomposed, %addends, %add
      : !image, !indices, !addends, !torch.bool -> !image
  return %put_1x1_3, %put_1x1_1x3, %put_3_3, %put_3_1x3, %put_1x3_3, %put_1x3_1x3, %summed, %summed_decomposed
      : !table, !table, !table, !table, !table, !table, !image, !image
}
