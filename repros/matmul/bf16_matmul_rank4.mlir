// A matmul of rank-4 bf16 operands summed in bf16, so a long reduction stalled far below its true value.
//
// ISSUE: https://github.com/llvm/torch-mlir/issues/4428
// BUG: wrong: result 0
// TAGS: torch
//
// On the emulator, 3.2.0 has it for rocm: the batch matmul accumulates in bf16, and rounds after every 4 terms.
func.func @main(%a: !torch.vtensor<[2,2,4,1024],bf16>, %b: !torch.vtensor<[2,2,1024,4],bf16>) -> !torch.vtensor<[2,2,4,4],f32> {
  %no = torch.constant.bool false
  %none = torch.constant.none
  %float32 = torch.constant.int 6
  %product = torch.aten.matmul %a, %b : !torch.vtensor<[2,2,4,1024],bf16>, !torch.vtensor<[2,2,1024,4],bf16> -> !torch.vtensor<[2,2,4,4],bf16>
  %wide = torch.aten.to.dtype %product, %float32, %no, %no, %none : !torch.vtensor<[2,2,4,4],bf16>, !torch.int, !torch.bool, !torch.bool, !torch.none -> !torch.vtensor<[2,2,4,4],f32>
  return %wide : !torch.vtensor<[2,2,4,4],f32>
}
