// A transposed convolution whose padding is wider than its filter put its input at a negative offset.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4096
// FIX: https://github.com/llvm/torch-mlir/pull/4096 after 3.3.0
// BUG: error: 'stream.async.update' op has invalid Write access range [-4
// TAGS: torch
//
// The input is cropped by one on each side.
// RUN(iree>=3.3): FileCheck %s --input-file=%{ir:input}
// CHECK: [0, 0, 1] [1, 1, 5] [1, 1, 1] : tensor<1x1x7xf32> to tensor<1x1x5xf32>
func.func @main(%signal: !torch.vtensor<[1,1,7],f32>, %filters: !torch.vtensor<[1,2,3],f32>)
    -> !torch.vtensor<[1,2,3],f32> {
  %none = torch.constant.none
  %int1 = torch.constant.int 1
  %one = torch.prim.ListConstruct %int1 : (!torch.int) -> !torch.list<int>
  %int3 = torch.constant.int 3
  %padding = torch.prim.ListConstruct %int3 : (!torch.int) -> !torch.list<int>
  %true = torch.constant.bool true
  %int0 = torch.constant.int 0
  %zero = torch.prim.ListConstruct %int0 : (!torch.int) -> !torch.list<int>
  %longer = torch.aten.convolution %signal, %filters, %none, %one, %padding, %one, %true, %zero, %int1
      : !torch.vtensor<[1,1,7],f32>, !torch.vtensor<[1,2,3],f32>, !torch.none, !torch.list<int>, !torch.list<int>,
        !torch.list<int>, !torch.bool, !torch.list<int>, !torch.int -> !torch.vtensor<[1,2,3],f32>
  return %longer : !torch.vtensor<[1,2,3],f32>
}
