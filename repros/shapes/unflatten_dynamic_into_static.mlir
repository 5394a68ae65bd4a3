// Unflattening a tensor with a dynamic size into a static result built an expansion whose two types disagreed.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4403
// FIX: https://github.com/llvm/torch-mlir/pull/4403 after 3.9.0
// BUG: error: 'tensor.expand_shape' op expected dimension 0 of collapsed type to be static value of 2
// TAGS: torch
//
// The operand is cast to its static size first.
// RUN(iree>=3.9): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.cast {{.*}}tensor<?x12xf32> to tensor<2x12xf32>
func.func @main(%x: !torch.vtensor<[?,12],f32>) -> !torch.vtensor<[2,3,4],f32> {
  %int1 = torch.constant.int 1
  %int3 = torch.constant.int 3
  %int4 = torch.constant.int 4
  %sizes = torch.prim.ListConstruct %int3, %int4 : (!torch.int, !torch.int) -> !torch.list<int>
  %heads = torch.aten.unflatten.int %x, %int1, %sizes
      : !torch.vtensor<[?,12],f32>, !torch.int, !torch.list<int> -> !torch.vtensor<[2,3,4],f32>
  %y = torch.aten.neg %heads : !torch.vtensor<[2,3,4],f32> -> !torch.vtensor<[2,3,4],f32>
  return %y : !torch.vtensor<[2,3,4],f32>
}
