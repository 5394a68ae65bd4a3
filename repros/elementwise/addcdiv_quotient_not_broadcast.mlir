// addcdiv gives its quotient the shape of the result, even where only the first operand has that shape.
//
// BUG: error: 'tensor.cast' op operand type 'tensor<5xf32>' and result type 'tensor<5x5xf32>' are cast
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[5,5],f32>, %above: !torch.vtensor<[5],f32>, %below: !torch.vtensor<[5],f32>)
    -> !torch.vtensor<[5,5],f32> {
  %float2.0 = torch.constant.float 2.0
  %y = torch.aten.addcdiv %x, %above, %below, %float2.0
      : !torch.vtensor<[5,5],f32>, !torch.vtensor<[5],f32>, !torch.vtensor<[5],f32>, !torch.float
      -> !torch.vtensor<[5,5],f32>
  return %y : !torch.vtensor<[5,5],f32>
}
