// Nearest grid sampling gives a pixel for a place outside the image, where the padding is zero.
//
// BUG: wrong: result 0: 1 of 4 elements differ; the worst, at [0, 0, 0, 3], is 7.0
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%image: !torch.vtensor<[1,1,3,3],f32>, %grid: !torch.vtensor<[1,1,4,2],f32>)
    -> !torch.vtensor<[1,1,1,4],f32> {
  %nearest = torch.constant.int 1
  %zeros = torch.constant.int 0
  %true = torch.constant.bool true
  %sampled = torch.aten.grid_sampler %image, %grid, %nearest, %zeros, %true
      : !torch.vtensor<[1,1,3,3],f32>, !torch.vtensor<[1,1,4,2],f32>, !torch.int, !torch.int, !torch.bool
      -> !torch.vtensor<[1,1,1,4],f32>
  return %sampled : !torch.vtensor<[1,1,1,4],f32>
}
