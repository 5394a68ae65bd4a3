// The row maximum of a softmax came out as -0.0 for all-negative rows whose length is no multiple
// of the vector size.
//
// ISSUE: https://github.com/iree-org/iree/issues/17670
// BUG: wrong: result 0: 8 of 8 elements differ; the worst, at [0], is -0.0, expected -1.0223258
// BUG(cpu): check: -1.401300e-45
// TAGS: linalg, attention
//
// The lanes past the end of a row were filled with the negative number nearest to zero, and not with the lowest.
// RUN(cpu, iree>=3.12): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK-NOT: -1.401300e-45
// CHECK: llvm.intr.{{vp|vector}}.reduce.fmaximum
#score = affine_map<(row, column) -> (row, column)>
#row = affine_map<(row, column) -> (row)>
func.func @main(%scores: tensor<8x74xf32>) -> tensor<8xf32> {
  %lowest = arith.constant -3.40282347E+38 : f32
  %empty = tensor.empty() : tensor<8xf32>
  %start = linalg.fill ins(%lowest : f32) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %maxima = linalg.generic {indexing_maps = [#score, #row], iterator_types = ["parallel", "reduction"]}
      ins(%scores : tensor<8x74xf32>) outs(%start : tensor<8xf32>) {
  ^bb0(%score: f32, %so_far: f32):
    %larger = arith.maximumf %score, %so_far : f32
    linalg.yield %larger : f32
  } -> tensor<8xf32>
  return %maxima : tensor<8xf32>
}
