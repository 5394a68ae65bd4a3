// An argsort of dynamic size puts the sorted values, which nobody reads, on the stack.
//
// ISSUE: https://github.com/iree-org/iree/issues/24735
// BUG(cpu): error: 'memref.alloca' op stack allocation size overflows 64 bits
// BUG(cpu): error: exceeded stack allocation limit of 32768 bytes for function. Got -256 bytes
// BUG(rocm): error: value evaluated as {{[0-9]+}} is out of range
// TAGS: torch
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%x: !torch.vtensor<[?,?],f32>) -> !torch.vtensor<[?,?],si64> {
  %negated = torch.aten.neg %x : !torch.vtensor<[?,?],f32> -> !torch.vtensor<[?,?],f32>
  %int0 = torch.constant.int 0
  %false = torch.constant.bool false
  %order = torch.aten.argsort %negated, %int0, %false
      : !torch.vtensor<[?,?],f32>, !torch.int, !torch.bool -> !torch.vtensor<[?,?],si64>
  return %order : !torch.vtensor<[?,?],si64>
}
