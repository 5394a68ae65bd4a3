// Attention over one key of one channel crashes the choice of a lowering strategy on rocm.
//
// BUG(rocm): crash: in pass LLVMGPUSelectLoweringStrategy
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
//
// Issue 24213 had one channel too, but four keys, and that is fixed.
func.func @main(%query: !torch.vtensor<[2,8,1],f32>, %key: !torch.vtensor<[2,1,1],f32>,
      %value: !torch.vtensor<[2,1,1],f32>) -> !torch.vtensor<[2,8,1],f32> {
  %none = torch.constant.none
  %dropout = torch.constant.float 0.0
  %false = torch.constant.bool false
  %mixed = torch.aten.scaled_dot_product_attention %query, %key, %value, %none, %dropout, %false, %none, %false
      : !torch.vtensor<[2,8,1],f32>, !torch.vtensor<[2,1,1],f32>, !torch.vtensor<[2,1,1],f32>, !torch.none,
        !torch.float, !torch.bool, !torch.none, !torch.bool -> !torch.vtensor<[2,8,1],f32>
  return %mixed : !torch.vtensor<[2,8,1],f32>
}
