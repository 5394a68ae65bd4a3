// A softmax over short rows, dynamic in number, asked for a stack buffer of dynamic size, which the
// GPU backend refused.
//
// ISSUE: https://github.com/iree-org/iree/issues/19181
// BUG(rocm): error: unsupported dynamic alloca
// TAGS: linalg, dynamic-shapes
//
// On rocm, 3.3.0 to 3.5.0 have another bug, seen on the emulator. Thread 0 writes the row to shared memory, and with no
// barrier the other lanes keep their initial values. So the result is exp(x - x[0]), with no division.
//
// The kernel has no stack buffer at all.
// RUN(rocm, iree>=3.0): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: llvm.func @{{.*}}softmax_Dx9
// CHECK-NOT: llvm.alloca
// CHECK: llvm.return
func.func @main(%scores: tensor<?x9xf32>) -> tensor<?x9xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %scores, %c0 : tensor<?x9xf32>
  %empty = tensor.empty(%rows) : tensor<?x9xf32>
  %weights = linalg.softmax dimension(1) ins(%scores : tensor<?x9xf32>)
      outs(%empty : tensor<?x9xf32>) -> tensor<?x9xf32>
  return %weights : tensor<?x9xf32>
}
