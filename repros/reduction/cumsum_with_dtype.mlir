// A cumsum with an explicit result dtype was not legalized.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3866
// FIX: https://github.com/llvm/torch-mlir/pull/4155 after 3.3.0
// BUG: error: failed to legalize operation 'torch.aten.cumsum'
// TAGS: torch
//
// The tensor is small enough to stay clear of another bug, the race of every_wave_runs_cumsum.
//
// The elements are converted first, and the scan adds in the result's type.
// RUN(iree>=3.3): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.sitofp {{.*}} : i64 to f32
// CHECK: iree_linalg_ext.scan {{.*}} ins({{.*}} : tensor<2x5xf32>)
// CHECK: arith.addf
!counts = !torch.vtensor<[2,5],si64>
!sums = !torch.vtensor<[2,5],f32>
func.func @main(%x: !counts) -> !sums {
  %axis = torch.constant.int 1
  %float32 = torch.constant.int 6
  %sums = torch.aten.cumsum %x, %axis, %float32 : !counts, !torch.int, !torch.int -> !sums
  return %sums : !sums
}
