// Grid sampling ignores a request to reflect at the border, and reads on into the neighbouring row.
//
// BUG: wrong: result 0: 2 of 3 elements differ; the worst, at [0, 0, 0, 1], is 2.75
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%image: !torch.vtensor<[1,1,4,3],f32>, %grid: !torch.vtensor<[1,1,3,2],f32>)
    -> !torch.vtensor<[1,1,1,3],f32> {
  %bilinear = torch.constant.int 0
  %reflection = torch.constant.int 2
  %true = torch.constant.bool true
  %sampled = torch.aten.grid_sampler %image, %grid, %bilinear, %reflection, %true
      : !torch.vtensor<[1,1,4,3],f32>, !torch.vtensor<[1,1,3,2],f32>, !torch.int, !torch.int, !torch.bool
      -> !torch.vtensor<[1,1,1,3],f32>
  return %sampled : !torch.vtensor<[1,1,1,3],f32>
}
