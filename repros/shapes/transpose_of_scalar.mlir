// Transposing a tensor of rank 0, which torch allows, did not compile.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3382
// FIX: https://github.com/llvm/torch-mlir/pull/3382 after 20240410.859
// BUG: error: failed to legalize operation 'torch.aten.transpose.int'
// TAGS: torch
// NO-FILECHECK: The transpose leaves nothing in the IR.
func.func @main(%x: !torch.vtensor<[],f32>) -> !torch.vtensor<[],f32> {
  %int0 = torch.constant.int 0
  %int-1 = torch.constant.int -1
  %same = torch.aten.transpose.int %x, %int0, %int-1
      : !torch.vtensor<[],f32>, !torch.int, !torch.int -> !torch.vtensor<[],f32>
  %y = torch.aten.neg %same : !torch.vtensor<[],f32> -> !torch.vtensor<[],f32>
  return %y : !torch.vtensor<[],f32>
}
