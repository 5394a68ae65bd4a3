// A mean negative log-likelihood is decomposed with a scalar of unknown shape, which nothing can lower.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4442
// BUG: error: failed to legalize operation 'torch.prim.NumToTensor.Scalar'
// TAGS: torch
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%scores: !torch.vtensor<[4,5],f32>, %labels: !torch.vtensor<[4],si64>) -> !torch.vtensor<[],f32> {
  %none = torch.constant.none
  %mean = torch.constant.int 1
  %ignored = torch.constant.int 2
  %loss, %weight = torch.aten.nll_loss_forward %scores, %labels, %none, %mean, %ignored
      : !torch.vtensor<[4,5],f32>, !torch.vtensor<[4],si64>, !torch.none, !torch.int, !torch.int
      -> !torch.vtensor<[],f32>, !torch.vtensor<[],f32>
  return %loss : !torch.vtensor<[],f32>
}
