// Group norm was decomposed into tensors of unknown shape, which nothing could lower.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3658
// FIX: https://github.com/llvm/torch-mlir/pull/3658 after 20240724.964
// BUG: error: failed to legalize operation 'torch.constant.int'
// TAGS: torch
//
// Each group is reduced at its static size.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: "reduction"{{.*}}tensor<2x2x18xf32>) outs({{.*}}tensor<2x2x1xf32>)
func.func @main(%x: !torch.vtensor<[2,4,3,3],f32>, %scale: !torch.vtensor<[4],f32>, %bias: !torch.vtensor<[4],f32>)
    -> !torch.vtensor<[2,4,3,3],f32> {
  %groups = torch.constant.int 2
  %epsilon = torch.constant.float 1.0e-5
  %false = torch.constant.bool false
  %normed = torch.aten.group_norm %x, %groups, %scale, %bias, %epsilon, %false
      : !torch.vtensor<[2,4,3,3],f32>, !torch.int, !torch.vtensor<[4],f32>, !torch.vtensor<[4],f32>, !torch.float,
        !torch.bool -> !torch.vtensor<[2,4,3,3],f32>
  return %normed : !torch.vtensor<[2,4,3,3],f32>
}
