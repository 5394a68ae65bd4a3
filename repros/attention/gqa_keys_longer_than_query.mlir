// With grouped queries, the repeated keys got the query's type, which is wrong for a cache longer than the query.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4468
// FIX: https://github.com/llvm/torch-mlir/pull/4468 after 3.10.0
// BUG: error: 'tensor.collapse_shape' op expected dimension 2 of collapsed type to be static value of 32
// TAGS: torch
//
// The repeated keys keep their own length.
// RUN(iree>=3.10): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<1x2x2x32x16xf32> into tensor<1x4x32x16xf32>
func.func @main(%query: !torch.vtensor<[1,4,1,16],f32>, %key: !torch.vtensor<[1,2,32,16],f32>,
      %value: !torch.vtensor<[1,2,32,16],f32>) -> !torch.vtensor<[1,4,1,16],f32> {
  %none = torch.constant.none
  %dropout = torch.constant.float 0.0
  %false = torch.constant.bool false
  %true = torch.constant.bool true
  %mixed = torch.aten.scaled_dot_product_attention %query, %key, %value, %none, %dropout, %false, %none, %true
      : !torch.vtensor<[1,4,1,16],f32>, !torch.vtensor<[1,2,32,16],f32>, !torch.vtensor<[1,2,32,16],f32>, !torch.none,
        !torch.float, !torch.bool, !torch.none, !torch.bool -> !torch.vtensor<[1,4,1,16],f32>
  return %mixed : !torch.vtensor<[1,4,1,16],f32>
}
