// A StableHLO dot_general that contracts everything but a batch of one was rewritten to a result of the wrong rank.
//
// ISSUE: https://github.com/iree-org/iree/pull/15319
// FIX: https://github.com/iree-org/iree/pull/15319 after 20231004.665
// BUG: error: inferred shape '[1, 1, 1]' is incompatible with return type
// TAGS: stablehlo
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.{{dot|matmul|matvec|vecmat}} ins({{.*}} : tensor<{{(1x)?}}10xf32>, tensor<10x{{(1x)?}}f32>)
func.func @main(%image: tensor<1x2x5xf32>, %mask: tensor<1x5x2xf32>) -> tensor<1xf32> {
  %trace = stablehlo.dot_general %image, %mask, batching_dims = [0] x [0], contracting_dims = [1, 2] x [2, 1]
      : (tensor<1x2x5xf32>, tensor<1x5x2xf32>) -> tensor<1xf32>
  return %trace : tensor<1xf32>
}
