// An index_put with a boolean mask as its index did not compile, and later wrote the wrong elements.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/2937
// FIX: https://github.com/llvm/torch-mlir/pull/4702 after 3.12.0
// BUG: error: mismatch in shape of indices and update
// BUG: wrong: result 0: 3 of 5 elements differ; the worst, at [3, 0], is 73, expected -7
// BUG: check: iree_linalg_ext.scatter
// TAGS: torch, scatter
//
// The report is of the error; the wrong values are what the same program gave next.
//
// The scatter takes the coordinates of the true elements, and not the mask's bits as row numbers.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: iree_linalg_ext.scatter {{.*}}tensor<?x2xi{{32|64}}>) outs({{.*}} : tensor<5x1xi64>)
!column = !torch.vtensor<[5,1],si64>
!mask = !torch.vtensor<[5,1],i1>
!scalar = !torch.vtensor<[],si64>
func.func @main(%x: !column, %mask: !mask, %fill: !scalar) -> !column {
  %accumulate = torch.constant.bool false
  %where = torch.prim.ListConstruct %mask : (!mask) -> !torch.list<optional<vtensor>>
  %filled = torch.aten.index_put %x, %where, %fill, %accumulate
      : !column, !torch.list<optional<vtensor>>, !scalar, !torch.bool -> !column
  return %filled : !column
}
