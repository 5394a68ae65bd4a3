// With grouped queries, the keys were repeated by the values' number of heads, and the values by the keys'.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4523
// FIX: https://github.com/llvm/torch-mlir/pull/4523 after 3.11.0
// BUG: error: 'tensor.collapse_shape' op expected dimension 1 of collapsed type to be static value of 8
// TAGS: torch
//
// The keys are repeated twice, and the values four times.
// RUN(iree>=3.11): FileCheck %s --input-file=%{ir:input}
// CHECK: outs({{.*}}tensor<1x2x2x16x16xf32>)
// CHECK: outs({{.*}}tensor<1x1x4x16x16xf32>)
func.func @main(%query: !torch.vtensor<[1,4,16,16],f32>, %key: !torch.vtensor<[1,2,16,16],f32>,
      %value: !torch.vtensor<[1,1,16,16],f32>) -> !torch.vtensor<[1,4,16,16],f32> {
  %none = torch.constant.none
  %dropout = torch.constant.float 0.0
  %false = torch.constant.bool false
  %true = torch.constant.bool true
  %mixed = torch.aten.scaled_dot_product_attention %query, %key, %value, %none, %dropout, %false, %none, %true
      : !torch.vtensor<[1,4,16,16],f32>, !torch.vtensor<[1,2,16,16],f32>, !torch.vtensor<[1,1,16,16],f32>, !torch.none,
        !torch.float, !torch.bool, !torch.none, !torch.bool -> !torch.vtensor<[1,4,16,16],f32>
  return %mixed : !torch.vtensor<[1,4,16,16],f32>
}
