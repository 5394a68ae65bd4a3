// The sum of two uint8 tensors crashed the compiler, which converted its factor without saying to which sign.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2893
// FIX: https://github.com/llvm/torch-mlir/pull/2893 after 20240129.785
// BUG: crash: dstOriginalDtype has to be passed
// TAGS: torch
// NO-FILECHECK: A factor of 1 is folded away, and leaves a plain addition.
//
// 20240226.813 gets past this, and then refuses to convert the factor to a byte.
func.func @main(%x: !torch.vtensor<[8],ui8>, %y: !torch.vtensor<[8],ui8>) -> !torch.vtensor<[8],ui8> {
  %int1 = torch.constant.int 1
  %sum = torch.aten.add.Tensor %x, %y, %int1
      : !torch.vtensor<[8],ui8>, !torch.vtensor<[8],ui8>, !torch.int -> !torch.vtensor<[8],ui8>
  return %sum : !torch.vtensor<[8],ui8>
}
