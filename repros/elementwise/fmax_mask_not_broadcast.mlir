// fmax gives its test for NaN the shape of the result, although it tests one operand.
//
// BUG: error: 'tensor.cast' op operand type 'tensor<5x1xi1>' and result type 'tensor<5x5xi1>' are cast
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[5,1],f32>, %y: !torch.vtensor<[5],f32>) -> !torch.vtensor<[5,5],f32> {
  %larger = torch.aten.fmax %x, %y : !torch.vtensor<[5,1],f32>, !torch.vtensor<[5],f32> -> !torch.vtensor<[5,5],f32>
  return %larger : !torch.vtensor<[5,5],f32>
}
