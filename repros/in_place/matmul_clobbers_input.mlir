// An argument that a matmul accumulates onto is overwritten, although the function also returns its old value.
//
// ISSUE: https://github.com/iree-org/iree/issues/16168
// BUG: wrong: result 1: 12 of 12 elements differ; the worst, at [2, 2], is 2.046
// BUG: wrong: argument 2: 12 of 12 elements differ; the worst, at [2, 2], is 2.046
// BUG: check: CHECK-NOT{{:}} rw
// TAGS: linalg, in-place
//
// The releases that pass on cpu have no fix: data tiling happens to copy the accumulator there. On rocm, seen on the
// emulator, the dispatch binds the argument for writing, with no copy.
//
// No dispatch may write to the third argument.
// RUN(iree>=20240410): FileCheck %s --input-file=%{ir:stream}
// CHECK: %[[START:[0-9]+]] = stream.tensor.import {{.*}} tensor<3x4xf32>
// CHECK: stream.cmd.execute {{.*}}%[[START]] as %[[BOUND:arg[0-9]+]]:
// CHECK-NOT: rw %[[BOUND]][
!sums = tensor<3x4xf32>
func.func @main(%a: tensor<3x5xf32>, %b: tensor<5x4xf32>, %start: !sums) -> (!sums, !sums) {
  %sum = linalg.matmul ins(%a, %b : tensor<3x5xf32>, tensor<5x4xf32>) outs(%start : !sums) -> !sums
  return %sum, %start : !sums, !sums
}
