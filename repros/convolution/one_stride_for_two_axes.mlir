// A convolution's stride, padding and dilation were read past their end when each was one number for both axes.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4388
// FIX: https://github.com/llvm/torch-mlir/pull/4388 after 3.9.0
// BUG: crash: iree-compile crashed in pass ConvertTorchToLinalg
// TAGS: torch
//
// Both axes get the stride and the dilation.
// RUN(iree>=3.9): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.conv_2d_nchw_fchw {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>}
// CHECK-SAME: tensor<1x3x4x4xf32>
func.func @main(%image: !torch.vtensor<[1,2,6,6],f32>, %filters: !torch.vtensor<[3,2,3,3],f32>)
    -> !torch.vtensor<[1,3,4,4],f32> {
  %none = torch.constant.none
  %int1 = torch.constant.int 1
  %one = torch.prim.ListConstruct %int1 : (!torch.int) -> !torch.list<int>
  %int0 = torch.constant.int 0
  %zero = torch.prim.ListConstruct %int0 : (!torch.int) -> !torch.list<int>
  %false = torch.constant.bool false
  %features = torch.aten.convolution %image, %filters, %none, %one, %zero, %one, %false, %zero, %int1
      : !torch.vtensor<[1,2,6,6],f32>, !torch.vtensor<[3,2,3,3],f32>, !torch.none, !torch.list<int>, !torch.list<int>,
        !torch.list<int>, !torch.bool, !torch.list<int>, !torch.int -> !torch.vtensor<[1,3,4,4],f32>
  return %features : !torch.vtensor<[1,3,4,4],f32>
}
