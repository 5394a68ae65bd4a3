// Summing one picked element per row, as a likelihood loss does, read the wrong rows once the
// reduction was split.
//
// ISSUE: https://github.com/iree-org/iree/issues/14934
// FIX: https://github.com/iree-org/iree/pull/14979 after 20230815.614
// BUG: wrong: result 0: 1 of 1 elements differ; the worst, at [], is -641.9
// BUG(cpu): check: llvm.fadd
// TAGS: linalg, gather
//
// The kernel that scales row numbers into addresses keeps no partial sums, as a split reduction would.
// RUN(cpu): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: llvm.mlir.constant(dense<8> : vector<
// CHECK-NOT: llvm.fadd {{.*}} : vector<
// CHECK: llvm.return
#row = affine_map<(row) -> (row)>
#scalar = affine_map<(row) -> ()>
func.func @main(%log_probs: tensor<256x8xf32>, %targets: tensor<256xi64>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<256xf32>
  %picked = linalg.generic {indexing_maps = [#row, #row], iterator_types = ["parallel"]}
      ins(%targets : tensor<256xi64>) outs(%empty : tensor<256xf32>) {
  ^bb0(%target: i64, %unused: f32):
    %row = linalg.index 0 : index
    %column = arith.index_cast %target : i64 to index
    %log_prob = tensor.extract %log_probs[%row, %column] : tensor<256x8xf32>
    linalg.yield %log_prob : f32
  } -> tensor<256xf32>
  %scalar = tensor.empty() : tensor<f32>
  %start = linalg.fill ins(%zero : f32) outs(%scalar : tensor<f32>) -> tensor<f32>
  %total = linalg.generic {indexing_maps = [#row, #scalar], iterator_types = ["reduction"]}
      ins(%picked : tensor<256xf32>) outs(%start : tensor<f32>) {
  ^bb0(%log_prob: f32, %so_far: f32):
    %sum = arith.addf %log_prob, %so_far : f32
    linalg.yield %sum : f32
  } -> tensor<f32>
  return %total : tensor<f32>
}
