// The transform script for reductions matched one op twice in an RMS norm of widened values.
//
// ISSUE: https://github.com/iree-org/iree/issues/17874
// BUG(rocm): error: a handle passed as operand #0 and consumed by this operation points to a payload entity
// TAGS: torch
// NO-FILECHECK: The transform script is gone, and left no mark in the IR.
!half = !torch.vtensor<[2,?,8192],f16>
!x = !torch.vtensor<[2,?,8192],f32>
!mean = !torch.vtensor<[2,?,1],f32>
func.func @main(%half: !half, %weight: !torch.vtensor<[8192],f32>) -> !half {
  %f32 = torch.constant.int 6
  %false = torch.constant.bool false
  %none = torch.constant.none
  %x = torch.aten.to.dtype %half, %f32, %false, %false, %none
      : !half, !torch.int, !torch.bool, !torch.bool, !torch.none -> !x
  %int2 = torch.constant.int 2
  %squares = torch.aten.pow.Tensor_Scalar %x, %int2 : !x, !torch.int -> !x
  %int-1 = torch.constant.int -1
  %last = torch.prim.ListConstruct %int-1 : (!torch.int) -> !torch.list<int>
  %true = torch.constant.bool true
  %mean = torch.aten.mean.dim %squares, %last, %true, %none : !x, !torch.list<int>, !torch.bool, !torch.none -> !mean
  %scale = torch.aten.rsqrt %mean : !mean -> !mean
  %normed = torch.aten.mul.Tensor %x, %scale : !x, !mean -> !x
  %scaled = torch.aten.mul.Tensor %weight, %normed : !torch.vtensor<[8192],f32>, !x -> !x
  %f16 = torch.constant.int 5
  %narrow = torch.aten.to.dtype %scaled, %f16, %false, %false, %none
      : !x, !torch.int, !torch.bool, !torch.bool, !torch.none -> !half
  return %narrow : !half
}
