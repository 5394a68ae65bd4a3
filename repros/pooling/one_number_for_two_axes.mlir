// A pool's window that was given as one number for all axes was read past its end.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3885
// FIX: https://github.com/llvm/torch-mlir/pull/4250 after 3.9.0
// BUG: crash: iree-compile crashed in pass ConvertTorchToLinalg
// TAGS: torch
//
// The window has its size on all three axes.
// RUN(iree>=3.9): FileCheck %s --input-file=%{ir:input}
// CHECK: ins({{.*}}tensor<1x1x4x4x4xf32>, tensor<2x2x2xf32>)
func.func @main(%volume: !torch.vtensor<[1,1,4,4,4],f32>) -> !torch.vtensor<[1,1,2,2,2],f32> {
  %int2 = torch.constant.int 2
  %two = torch.prim.ListConstruct %int2 : (!torch.int) -> !torch.list<int>
  %int0 = torch.constant.int 0
  %zero = torch.prim.ListConstruct %int0 : (!torch.int) -> !torch.list<int>
  %int1 = torch.constant.int 1
  %one = torch.prim.ListConstruct %int1 : (!torch.int) -> !torch.list<int>
  %false = torch.constant.bool false
  %pooled = torch.aten.max_pool3d %volume, %two, %two, %zero, %one, %false
      : !torch.vtensor<[1,1,4,4,4],f32>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.list<int>,
        !torch.bool -> !torch.vtensor<[1,1,2,2,2],f32>
  return %pooled : !torch.vtensor<[1,1,2,2,2],f32>
}
