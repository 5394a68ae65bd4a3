// Inside a dispatch, an insert_slice was folded into the store of its result, so the rest of its destination was never
// written.
//
// ISSUE: https://github.com/iree-org/iree/pull/24266
// FIX: https://github.com/iree-org/iree/pull/24266 after 3.11.0
// BUG: wrong: result 0: 6 of 8 elements differ
// BUG: check: tensor.load
// TAGS: linalg, in-place
// TARGETS: cpu
//
// No release compiles this hand-made dispatch rightly for rocm, with the fix or without.
// RUN(iree>=3.11.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: dispatch.tensor.load {{.*}}sizes = [4, 2, 1]
// CHECK: dispatch.tensor.store {{.*}}sizes = [4, 2]
!plane = tensor<4x2xf32>
func.func @main(%cache: tensor<4x2x4xf32>, %patch: tensor<2xf32>) -> !plane {
  %result = flow.dispatch.region -> (!plane) {
    %plane = tensor.extract_slice %cache[0, 0, 1] [4, 2, 1] [1, 1, 1] : tensor<4x2x4xf32> to !plane
    %patched = tensor.insert_slice %patch into %plane[1, 0] [2, 1] [1, 1] : tensor<2xf32> into !plane
    flow.return %patched : !plane
  }
  return %result : !plane
}
