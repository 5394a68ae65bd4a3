// A max pool that rounds its size up kept a last window that lies wholly in the padding.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3890
// FIX: https://github.com/llvm/torch-mlir/pull/3890 after 3.1.0
// BUG: wrong: result 0: shape [1, 1, 4, 4], expected [1, 1, 3, 3]
// BUG: check: arith.cmpi uge
// TAGS: torch
//
// The size is lowered by one if its last window starts past the image.
// RUN(iree>=3.1): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.ceildivsi
// CHECK: arith.cmpi uge
// CHECK: linalg.pooling_nchw_max
func.func @main(%image: !torch.vtensor<[1,1,?,?],f32>) -> !torch.vtensor<[1,1,?,?],f32> {
  %int2 = torch.constant.int 2
  %twos = torch.prim.ListConstruct %int2, %int2 : (!torch.int, !torch.int) -> !torch.list<int>
  %int1 = torch.constant.int 1
  %ones = torch.prim.ListConstruct %int1, %int1 : (!torch.int, !torch.int) -> !torch.list<int>
  %true = torch.constant.bool true
  %pooled = torch.aten.max_pool2d %image, %twos, %twos, %ones, %ones, %true
      : !torch.vtensor<[1,1,?,?],f32>, !torch.list<int>, !torch.list<int>, !torch.list<int>, !torch.list<int>,
        !torch.bool -> !torch.vtensor<[1,1,?,?],f32>
  return %pooled : !torch.vtensor<[1,1,?,?],f32>
}
