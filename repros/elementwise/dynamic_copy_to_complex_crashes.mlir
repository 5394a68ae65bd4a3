// Copying a tensor of dynamic size to a complex dtype crashes its decomposition.
//
// BUG: crash: unhandled type or value for getConstantWithGivenDtypeAndValue
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[?],f32>) -> !torch.vtensor<[?],complex<f32>> {
  %complex64 = torch.constant.int 9
  %none = torch.constant.none
  %false = torch.constant.bool false
  %y = torch.aten._to_copy %x, %complex64, %none, %none, %none, %false, %none
      : !torch.vtensor<[?],f32>, !torch.int, !torch.none, !torch.none, !torch.none, !torch.bool, !torch.none
      -> !torch.vtensor<[?],complex<f32>>
  return %y : !torch.vtensor<[?],complex<f32>>
}
