// Const-eval demoted f64 to f32 although the program was compiled with demotion off.
//
// ISSUE: https://github.com/iree-org/iree/pull/18059
// FIX: https://github.com/iree-org/iree/pull/18059 after 20240724.964
// BUG: error: runtime error in consteval: {{.*}} expected f32 {{.*}} but have f64
// FLAGS: --iree-input-demote-f64-to-f32=false
// TAGS: linalg, consteval
//
// Up to 20240410.859 the squares came out as f32 with no error, and the call read past their end.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: dense<[2.250000e+00, 5.062500e+00, 9.000000e+00, 2.256250e+01]> : tensor<4xf64>
#each = affine_map<(i) -> (i)>
func.func @main(%values: tensor<4xf64>) -> tensor<4xf64> {
  %roots = arith.constant dense<[1.5, 2.25, 3.0, 4.75]> : tensor<4xf64>
  %empty = tensor.empty() : tensor<4xf64>
  %scales = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%roots : tensor<4xf64>) outs(%empty : tensor<4xf64>) {
  ^bb0(%root: f64, %unused: f64):
    %square = arith.mulf %root, %root : f64
    linalg.yield %square : f64
  } -> tensor<4xf64>
  %scaled = arith.mulf %values, %scales : tensor<4xf64>
  return %scaled : tensor<4xf64>
}
