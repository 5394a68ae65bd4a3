// A softmax over short rows, dynamic in number, asked for a stack buffer of dynamic size, which the
// GPU backend refused.
//
// ISSUE: https://github.com/iree-org/iree/issues/19181
// BUG(rocm): error: unsupported dynamic alloca
// TAGS: linalg, dynamic-shapes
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
