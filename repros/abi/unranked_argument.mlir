// An entry function that takes an unranked tensor crashed the compiler.
//
// ISSUE: https://github.com/iree-org/iree/issues/24846
// BUG: crash: WrapEntryPointsPass
// EXPECT(iree>=3.12): error: unranked tensor types are not supported
// TAGS: linalg, dynamic-shapes
//
// NO-FILECHECK: the fix is a clean rejection, so no release compiles this.
func.func @main(%x: tensor<*xf32>) -> tensor<*xf32> {
  return %x : tensor<*xf32>
}
