// select_scatter at index -1 writes nothing, since its slice then ends at 0.
//
// BUG: wrong: result 0: 4 of 12 elements differ
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%rows: !torch.vtensor<[3,4],f32>, %row: !torch.vtensor<[4],f32>) -> !torch.vtensor<[3,4],f32> {
  %int0 = torch.constant.int 0
  %last = torch.constant.int -1
  %updated = torch.aten.select_scatter %rows, %row, %int0, %last
      : !torch.vtensor<[3,4],f32>, !torch.vtensor<[4],f32>, !torch.int, !torch.int -> !torch.vtensor<[3,4],f32>
  return %updated : !torch.vtensor<[3,4],f32>
}
