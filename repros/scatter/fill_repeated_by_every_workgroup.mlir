// A fill was cloned into the dispatch of the scatter that writes into it, so each workgroup erased the rows of the
// others.
//
// ISSUE: https://github.com/iree-org/iree/issues/24071
// FIX: https://github.com/iree-org/iree/pull/24214 after 3.11.0
// BUG: wrong: result 0: {{[0-9]+}} of 4096 elements differ; the worst, at {{.*}}, is 1.0,
// BUG: check: linalg.fill
// TAGS: linalg, scatter
// RUN(iree>=3.11.0): FileCheck %s --input-file=%{ir:flow}
// CHECK-NOT: linalg.fill
// CHECK: iree_linalg_ext.scatter
// CHECK: flow.tensor.splat {{.*}} : tensor<16x256xf32>
//
// The report shows the same dispatch at a shape for which code generation refuses it.
!keys = tensor<8x256xf32>
!cache = tensor<16x256xf32>
func.func @main(%slots: tensor<8x1xi32>, %keys: !keys) -> !cache {
  %one = arith.constant 1.0 : f32
  %empty = tensor.empty() : !cache
  %blank = linalg.fill ins(%one : f32) outs(%empty : !cache) -> !cache
  %written = iree_linalg_ext.scatter dimension_map = [0] unique_indices(true)
      ins(%keys, %slots : !keys, tensor<8x1xi32>) outs(%blank : !cache) {
  ^bb0(%new: f32, %old: f32):
    iree_linalg_ext.yield %new : f32
  } -> !cache
  return %written : !cache
}
