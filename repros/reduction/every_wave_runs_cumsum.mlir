// On rocm, two waves each run the whole of a cumsum on one output buffer, with no barrier between them.
//
// BUG(rocm): wrong: result 0: {{[0-9]+}} of 49 elements differ{{[\s\S]*}}a race
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, and a barrier, a single wave or a share for each thread would all mend it.
//
// It is a race, and was seen on the emulator. One wave zeroes the output, and both then read their running
// sums from it.
func.func @main(%x: !torch.vtensor<[1,7,7],f32>) -> !torch.vtensor<[1,7,7],f32> {
  %axis = torch.constant.int 1
  %none = torch.constant.none
  %sums = torch.aten.cumsum %x, %axis, %none : !torch.vtensor<[1,7,7],f32>, !torch.int, !torch.none
      -> !torch.vtensor<[1,7,7],f32>
  return %sums : !torch.vtensor<[1,7,7],f32>
}
