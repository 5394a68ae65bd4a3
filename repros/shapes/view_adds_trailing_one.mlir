// A view that only adds an axis of size 1 after a dynamic one did not compile.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2474
// FIX: https://github.com/llvm/torch-mlir/pull/2474 after 20231004.665
// BUG: error: operand type 'tensor<?xf32>' and result type 'tensor<?x1xf32>' are cast incompatible
// TAGS: torch
//
// The view becomes an expansion, and no cast between ranks.
// RUN(iree>=20231004.665): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.{{expand_shape|reshape}} {{.*}}tensor<?xf32>{{.*}}tensor<?x1xf32>
func.func @main(%x: !torch.vtensor<[?],f32>) -> !torch.vtensor<[?,1],f32> {
  %int0 = torch.constant.int 0
  %size = torch.aten.size.int %x, %int0 : !torch.vtensor<[?],f32>, !torch.int -> !torch.int
  %int1 = torch.constant.int 1
  %sizes = torch.prim.ListConstruct %size, %int1 : (!torch.int, !torch.int) -> !torch.list<int>
  %column = torch.aten.view %x, %sizes : !torch.vtensor<[?],f32>, !torch.list<int> -> !torch.vtensor<[?,1],f32>
  %y = torch.aten.neg %column : !torch.vtensor<[?,1],f32> -> !torch.vtensor<[?,1],f32>
  return %y : !torch.vtensor<[?,1],f32>
}
