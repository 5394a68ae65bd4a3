// A named matmul on memrefs has no result, and the pass that raises special ops crashed on it.
//
// ISSUE: https://github.com/iree-org/iree/issues/24624
// FIX: https://github.com/iree-org/iree/pull/24626 after 3.11.0
// BUG: crash: RaiseSpecialOps
// TAGS: linalg
// NO-FILECHECK: The fix leaves the op as it is, so a check could only repeat the input.
func.func @main(%left: memref<8x16xf32>, %right: memref<16x4xf32>, %product: memref<8x4xf32>) {
  linalg.matmul ins(%left, %right : memref<8x16xf32>, memref<16x4xf32>) outs(%product : memref<8x4xf32>)
  return
}
