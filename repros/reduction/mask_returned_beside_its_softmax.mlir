// At O3, a causal mask that is used by a softmax and also returned is stored outside the loop over workgroups.
//
// BUG: error: op write affecting operations on global resources are restricted to workgroup distributed
// TAGS: torch, dynamic-shapes, found-here
// FLAGS(iree>=3.3): --iree-opt-level=O3
// NO-FILECHECK: The bug is open, and either a dispatch of its own or a distributed store would mend it.
//
// On rocm, 3.3.0 to 3.5.0 lack the barrier that reduction/softmax_dynamic_rows_alloca describes.
!keys = !torch.vtensor<[8],si64>
!positions = !torch.vtensor<[?,?,1],si64>
!flags = !torch.vtensor<[?,?,8],i1>
!scores = !torch.vtensor<[?,?,8],f32>
func.func @main(%keys: !keys, %positions: !positions) -> (!scores, !scores) {
  %low = torch.constant.float -1.0e9
  %zero = torch.constant.float 0.0
  %last = torch.constant.int -1
  %none = torch.constant.none
  %future = torch.aten.gt.Tensor %keys, %positions : !keys, !positions -> !flags
  %mask = torch.aten.where.Scalar %future, %low, %zero : !flags, !torch.float, !torch.float -> !scores
  %weights = torch.aten.softmax.int %mask, %last, %none : !scores, !torch.int, !torch.none -> !scores
  return %mask, %weights : !scores, !scores
}
