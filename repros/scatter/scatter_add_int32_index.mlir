// A scatter's indices were always truncated to 32 bits, which is not valid where they have 32 already.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3947
// FIX: https://github.com/llvm/torch-mlir/pull/3947 after 3.1.0
// BUG: error: 'arith.trunci' op operand type 'i32' and result type 'i32' are cast incompatible
// TAGS: torch
//
// The indices go into the scatter at the width that they have.
// RUN(iree>=3.1): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.extract {{.*}}tensor<2x3xi32>
// CHECK: iree_linalg_ext.scatter {{.*}}tensor<6x2xi32>
func.func @main(%totals: !torch.vtensor<[2,5],f32>, %indices: !torch.vtensor<[2,3],si32>,
      %updates: !torch.vtensor<[2,3],f32>) -> !torch.vtensor<[2,5],f32> {
  %start = torch.aten.neg %totals : !torch.vtensor<[2,5],f32> -> !torch.vtensor<[2,5],f32>
  %int1 = torch.constant.int 1
  %summed = torch.aten.scatter_add %start, %int1, %indices, %updates
      : !torch.vtensor<[2,5],f32>, !torch.int, !torch.vtensor<[2,3],si32>, !torch.vtensor<[2,3],f32>
      -> !torch.vtensor<[2,5],f32>
  return %summed : !torch.vtensor<[2,5],f32>
}
