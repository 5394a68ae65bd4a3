// A matmul of rank-4 bf16 operands summed in bf16, so a long reduction stalled far below its true value.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/4428
// FIX: https://github.com/llvm/torch-mlir/pull/4473 after 3.10.0
// BUG: wrong: result 0: {{[0-9]+}} of 64 elements differ; the worst, at {{.*}}, is {{[1-4][0-9][0-9]}}.0, expected 2
// BUG: check: linalg.batch_matmul
// TAGS: torch
//
// The sums are kept in f32, and rounded once. Some earlier releases hid the bf16 sums by widening them later.
// RUN(iree>=3.10): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.batch_matmul {{.*}}xbf16>) outs({{.*}}xf32>)
// CHECK: arith.truncf {{.*}} : f32 to bf16
!left = !torch.vtensor<[2,2,4,1024],bf16>
!right = !torch.vtensor<[2,2,1024,4],bf16>
!narrow = !torch.vtensor<[2,2,4,4],bf16>
!wide = !torch.vtensor<[2,2,4,4],f32>
func.func @main(%a: !left, %b: !right) -> !wide {
  %no = torch.constant.bool false
  %none = torch.constant.none
  %float32 = torch.constant.int 6
  %product = torch.aten.matmul %a, %b : !left, !right -> !narrow
  %wide = torch.aten.to.dtype %product, %float32, %no, %no, %none
      : !narrow, !torch.int, !torch.bool, !torch.bool, !torch.none -> !wide
  return %wide : !wide
}
