// TOSA was validated against a level that allows no dynamic size, so a dynamic batch no longer compiled.
//
// ISSUE: https://github.com/iree-org/iree/pull/24667
// FIX: https://github.com/iree-org/iree/pull/24667 after 3.11.0
// BUG: error: failed level check
// TAGS: tosa, dynamic-shapes
// RUN(iree>=3.11.0): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.generic {{.*}} ins(%{{.*}} : tensor<?x3xf32>)
// CHECK: math.exp
func.func @main(%logits: tensor<?x3xf32>) -> tensor<?x3xf32> {
  %gates = tosa.sigmoid %logits : (tensor<?x3xf32>) -> tensor<?x3xf32>
  return %gates : tensor<?x3xf32>
}
