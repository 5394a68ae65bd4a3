// A cumsum with an explicit result dtype was not legalized.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/3866
// BUG: error: failed to legalize operation 'torch.aten.cumsum'
// TAGS: torch
//
// On rocm, 3.14.0 has another bug here, a race that was seen on the emulator. One wave zeroes the output, and with no
// barrier both waves then do the whole scan, reading their running sums back from it.
func.func @main(%x: !torch.vtensor<[1,7,7],si64>) -> !torch.vtensor<[1,7,7],f32> {
  %axis = torch.constant.int 1
  %float32 = torch.constant.int 6
  %sums = torch.aten.cumsum %x, %axis, %float32 : !torch.vtensor<[1,7,7],si64>, !torch.int, !torch.int -> !torch.vtensor<[1,7,7],f32>
  return %sums : !torch.vtensor<[1,7,7],f32>
}
