// A product of a matrix and a plain vector was not recognised as one, so each workgroup read the whole vector for one
// row.
//
// ISSUE: https://github.com/iree-org/iree/pull/19819
// FIX: https://github.com/iree-org/iree/pull/19819 after 3.1.0
// BUG(rocm): check: tile_sizes
// TAGS: linalg
//
// A workgroup takes several rows.
// RUN(rocm, iree>=3.1): FileCheck %s --input-file=%{ir:executable-configurations}
// CHECK-DAG: tensor<512x4096xf16>
// CHECK-DAG: {{tile_sizes = \[\[|workgroup = \[}}{{[2-9]|[1-9][0-9]+}}{{[],]}}
#vector = affine_map<(n, k) -> (k)>
#matrix = affine_map<(n, k) -> (n, k)>
#product = affine_map<(n, k) -> (n)>
func.func @main(%vector: tensor<4096xf16>, %matrix: tensor<512x4096xf16>) -> tensor<512xf16> {
  %zero = arith.constant 0.0 : f16
  %empty = tensor.empty() : tensor<512xf16>
  %zeros = linalg.fill ins(%zero : f16) outs(%empty : tensor<512xf16>) -> tensor<512xf16>
  %product = linalg.generic {indexing_maps = [#vector, #matrix, #product], iterator_types = ["parallel", "reduction"]}
      ins(%vector, %matrix : tensor<4096xf16>, tensor<512x4096xf16>) outs(%zeros : tensor<512xf16>) {
  ^bb0(%a: f16, %b: f16, %sum: f16):
    %term = arith.mulf %a, %b : f16
    %next = arith.addf %sum, %term : f16
    linalg.yield %next : f16
  } -> tensor<512xf16>
  return %product : tensor<512xf16>
}
