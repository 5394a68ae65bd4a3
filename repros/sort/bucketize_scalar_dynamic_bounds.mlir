// Finding the bucket of a scalar among a dynamic number of bounds is tiled into a slice of the wrong type on rocm.
//
// BUG(rocm): error: expected type to be 'tensor<?xf32>' or a rank-reduced version. (size mismatch)
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
//
// cuda has the same error. At O3, cpu puts a buffer of dynamic size on the stack, which exceeds its limit.
func.func @main(%x: !torch.vtensor<[],f32>, %bounds: !torch.vtensor<[?],f32>) -> !torch.vtensor<[],si64> {
  %false = torch.constant.bool false
  %true = torch.constant.bool true
  %bucket = torch.aten.bucketize.Tensor %x, %bounds, %false, %true
      : !torch.vtensor<[],f32>, !torch.vtensor<[?],f32>, !torch.bool, !torch.bool -> !torch.vtensor<[],si64>
  return %bucket : !torch.vtensor<[],si64>
}
