// lerp gives the difference of its ends the shape of the start, although the two broadcast.
//
// BUG: error: 'tensor.cast' op operand type 'tensor<2x3xf32>' and result type 'tensor<3xf32>' are cast
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%start: !torch.vtensor<[3],f32>, %end: !torch.vtensor<[2,3],f32>) -> !torch.vtensor<[2,3],f32> {
  %weight = torch.constant.float 2.5e-01
  %between = torch.aten.lerp.Scalar %start, %end, %weight
      : !torch.vtensor<[3],f32>, !torch.vtensor<[2,3],f32>, !torch.float -> !torch.vtensor<[2,3],f32>
  return %between : !torch.vtensor<[2,3],f32>
}
