// The gradient of a convolution's input did not flip a filter that is longer than 1 on one axis only.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4437
// FIX: https://github.com/llvm/torch-mlir/pull/4437 after 3.10.0
// BUG: wrong: result 0: 48 of 48 elements differ; the worst, at [0, 1, 3, 3], is 2.532
// BUG: check: arith.subi
// TIMEOUT: 5
// TAGS: torch
//
// The filter is flipped by a lookup.
// RUN(iree>=3.10): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.subi
// CHECK: tensor.extract {{.*}}tensor<3x2x3x1xf32>
!image = !torch.vtensor<[1,2,6,4],f32>
func.func @main(%gradient: !torch.vtensor<[1,3,4,4],f32>, %image: !image, %filters: !torch.vtensor<[3,2,3,1],f32>)
    -> !image {
  %none = torch.constant.none
  %int1 = torch.constant.int 1
  %ones = torch.prim.ListConstruct %int1, %int1 : (!torch.int, !torch.int) -> !torch.list<int>
  %int0 = torch.constant.int 0
  %zeros = torch.prim.ListConstruct %int0, %int0 : (!torch.int, !torch.int) -> !torch.list<int>
  %false = torch.constant.bool false
  %true = torch.constant.bool true
  %wanted = torch.prim.ListConstruct %true, %false, %false
      : (!torch.bool, !torch.bool, !torch.bool) -> !torch.list<bool>
  %of_image, %of_filters, %of_bias = torch.aten.convolution_backward %gradient, %image, %filters, %none, %ones, %zeros,
        %ones, %false, %zeros, %int1, %wanted
      : !torch.vtensor<[1,3,4,4],f32>, !image, !torch.vtensor<[3,2,3,1],f32>, !torch.none, !torch.list<int>,
        !torch.list<int>, !torch.list<int>, !torch.bool, !torch.list<int>, !torch.int, !torch.list<bool>
      -> !image, !torch.none, !torch.none
  return %of_image : !image
}
