// A strided transposed convolution with wide padding cropped its input before spreading it out, and not after.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4369
// FIX: https://github.com/llvm/torch-mlir/pull/4369 after 3.8.0
// BUG: wrong: result 0: 10 of 10 elements differ; the worst, at [0, 0, 3], is 0.0
// BUG: check: [1, 1, 2] : tensor<1x1x5xf32> into tensor<1x1x9xf32>
// TAGS: torch
//
// The input is spread out first, and then cropped.
// RUN(iree>=3.8): FileCheck %s --input-file=%{ir:input}
// CHECK: [1, 1, 2] : tensor<1x1x5xf32> into tensor<1x1x9xf32>
// CHECK: tensor<1x1x9xf32> to tensor<1x1x7xf32>
func.func @main(%signal: !torch.vtensor<[1,1,5],f32>, %filters: !torch.vtensor<[1,2,3],f32>)
    -> !torch.vtensor<[1,2,5],f32> {
  %none = torch.constant.none
  %int2 = torch.constant.int 2
  %stride = torch.prim.ListConstruct %int2 : (!torch.int) -> !torch.list<int>
  %int3 = torch.constant.int 3
  %padding = torch.prim.ListConstruct %int3 : (!torch.int) -> !torch.list<int>
  %int1 = torch.constant.int 1
  %dilation = torch.prim.ListConstruct %int1 : (!torch.int) -> !torch.list<int>
  %true = torch.constant.bool true
  %int0 = torch.constant.int 0
  %zero = torch.prim.ListConstruct %int0 : (!torch.int) -> !torch.list<int>
  %longer = torch.aten.convolution %signal, %filters, %none, %stride, %padding, %dilation, %true, %zero, %int1
      : !torch.vtensor<[1,1,5],f32>, !torch.vtensor<[1,2,3],f32>, !torch.none, !torch.list<int>, !torch.list<int>,
        !torch.list<int>, !torch.bool, !torch.list<int>, !torch.int -> !torch.vtensor<[1,2,5],f32>
  return %longer : !torch.vtensor<[1,2,5],f32>
}
