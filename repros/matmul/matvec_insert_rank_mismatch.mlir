// An f16 matrix times a single transposed row was lowered to a vector.insert with too few indices.
//
// ISSUE: https://github.com/iree-org/iree/issues/20446
// BUG(rocm): error: 'vector.insert' op expected position attribute rank to match
// TAGS: linalg
// INPUT(iree<3.3): sed 's/linalg.matmul indexing_maps.*/linalg.matmul_transpose_b/' %s
//
// Each row is summed across the lanes of a wave in f32, and only then narrowed.
// RUN(rocm, iree>=3.6): FileCheck %s --input-file=%{isa}
// CHECK: {{v_add_f32_dpp|v_mov_b32_dpp|ds_bpermute_b32|ds_swizzle_b32}}
// CHECK: v_cvt{{.*}}_f16_f32
// CHECK: {{buffer|global}}_store_
#matrix = affine_map<(m, n, k) -> (m, k)>
#row = affine_map<(m, n, k) -> (n, k)>
#out = affine_map<(m, n, k) -> (m, n)>
func.func @main(%weights: tensor<128x64xf16>, %token: tensor<1x64xf16>) -> tensor<128x1xf16> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<128x1xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<128x1xf32>) -> tensor<128x1xf32>
  %sums = linalg.matmul indexing_maps = [#matrix, #row, #out]
      ins(%weights, %token : tensor<128x64xf16>, tensor<1x64xf16>) outs(%zeros : tensor<128x1xf32>) -> tensor<128x1xf32>
  %logits = arith.truncf %sums : tensor<128x1xf32> to tensor<128x1xf16>
  return %logits : tensor<128x1xf16>
}
