// An erf that was fused with a dynamic batch matmul was expanded into a branch after branches had been lowered.
//
// ISSUE: https://github.com/iree-org/iree/issues/21813
// FIX: https://github.com/iree-org/iree/pull/21817 after 3.7.1
// BUG(rocm): error: cannot be converted to LLVM IR: missing `LLVMTranslationDialectInterface` registration
// TAGS: linalg
//
// No structured branch is left for the translation to LLVM.
// RUN(rocm, iree>=3.7.1): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: llvm.func @main{{.*}}matmul{{.*}}_DxDx32x64_f32
// CHECK-NOT: scf.if
#product = affine_map<(b, m, n) -> (b, m, n)>
func.func @main(%rows: tensor<?x?x64xf32>, %columns: tensor<?x64x32xf32>) -> tensor<?x?x32xf32> {
  %c0 = arith.constant 0 : index
  %batch = tensor.dim %rows, %c0 : tensor<?x?x64xf32>
  %c1 = arith.constant 1 : index
  %height = tensor.dim %rows, %c1 : tensor<?x?x64xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty(%batch, %height) : tensor<?x?x32xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?x32xf32>) -> tensor<?x?x32xf32>
  %product = linalg.batch_matmul ins(%rows, %columns : tensor<?x?x64xf32>, tensor<?x64x32xf32>)
      outs(%zeros : tensor<?x?x32xf32>) -> tensor<?x?x32xf32>
  %activated_empty = tensor.empty(%batch, %height) : tensor<?x?x32xf32>
  %activated = linalg.generic {indexing_maps = [#product, #product],
      iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%product : tensor<?x?x32xf32>) outs(%activated_empty : tensor<?x?x32xf32>) {
  ^bb0(%a: f32, %out: f32):
    %erf = math.erf %a : f32
    linalg.yield %erf : f32
  } -> tensor<?x?x32xf32>
  return %activated : tensor<?x?x32xf32>
}
