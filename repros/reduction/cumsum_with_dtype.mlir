// A cumsum with an explicit result dtype was not legalized.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3866
// FIX: https://github.com/llvm/torch-mlir/pull/4155 after 3.3.0
// BUG: error: failed to legalize operation 'torch.aten.cumsum'
// TAGS: torch
//
// On rocm, 3.14.0 has another bug here: the race of every_wave_runs_cumsum.
func.func @main(%x: !torch.vtensor<[1,7,7],si64>) -> !torch.vtensor<[1,7,7],f32> {
  %axis = torch.constant.int 1
  %float32 = torch.constant.int 6
  %sums = torch.aten.cumsum %x, %axis, %float32 : !torch.vtensor<[1,7,7],si64>, !torch.int, !torch.int -> !torch.vtensor<[1,7,7],f32>
  return %sums : !torch.vtensor<[1,7,7],f32>
}
