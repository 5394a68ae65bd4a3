// A product of f32 and bf16 was tiled so that one lane of each workgroup did all its work.
//
// ISSUE: https://github.com/iree-org/iree/pull/24425
// FIX: https://github.com/iree-org/iree/pull/24425 after 3.11.0
// BUG(rocm): check: tensor<36x64xf32>
// TAGS: linalg
//
// A workgroup's tile has more than one row.
// RUN(rocm, iree>=3.11): FileCheck %s --input-file=%{ir:executable-configurations}
// CHECK: tensor<36x64xf32>{{.*}}workgroup = [{{[2-9]|[1-9][0-9]+}},
#rows = affine_map<(m, n, k) -> (m, k)>
#columns = affine_map<(m, n, k) -> (n, k)>
#product = affine_map<(m, n, k) -> (m, n)>
func.func @main(%rows: tensor<36x64xf32>, %columns: tensor<1280x64xbf16>) -> tensor<36x1280xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<36x1280xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<36x1280xf32>) -> tensor<36x1280xf32>
  %product = linalg.generic {indexing_maps = [#rows, #columns, #product],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%rows, %columns : tensor<36x64xf32>, tensor<1280x64xbf16>) outs(%zeros : tensor<36x1280xf32>) {
  ^bb0(%a: f32, %b: bf16, %sum: f32):
    %wide_b = arith.extf %b : bf16 to f32
    %term = arith.mulf %a, %wide_b : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<36x1280xf32>
  return %product : tensor<36x1280xf32>
}
