// A scatter_reduce along a negative axis crashes the compiler.
//
// BUG: crash: iree-compile crashed in pass ConvertTorchToTMTensor
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
!values = !torch.vtensor<[2,3],f32>
func.func @main(%bins: !values, %ids: !torch.vtensor<[2,3],si64>, %values: !values) -> !values {
  %last = torch.constant.int -1
  %amin = torch.constant.str "amin"
  %true = torch.constant.bool true
  %least = torch.aten.scatter_reduce.two %bins, %last, %ids, %values, %amin, %true
      : !values, !torch.int, !torch.vtensor<[2,3],si64>, !values, !torch.str, !torch.bool -> !values
  %negated = torch.aten.neg %least : !values -> !values
  return %negated : !values
}
