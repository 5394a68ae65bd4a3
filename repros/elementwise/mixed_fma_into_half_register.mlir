// A product that is narrowed to f16 became a mixed-precision fma. The backend lost track of what that leaves in the
// other half of its register, and results were wrong on an MI300.
//
// ISSUE: https://github.com/iree-org/iree/issues/18746
// FIX: https://github.com/iree-org/iree/pull/18753 after 20240828.999
// BUG(rocm): check: {{v_fma_mix|mul_f32}}
// TAGS: linalg
//
// The product and the conversion stay apart. The values of so small a kernel are right either way.
// RUN(rocm, iree>=20240828.999): FileCheck %s --input-file=%{isa}
// CHECK-NOT: v_fma_mix
// CHECK: v_{{(pk_)?}}mul_f32
// CHECK: v_cvt_f16_f32
// CHECK-NOT: v_fma_mix
#x = affine_map<(i) -> (i)>
func.func @main(%x: tensor<63xf32>, %y: tensor<63xf32>) -> tensor<63xf16> {
  %empty = tensor.empty() : tensor<63xf16>
  %product = linalg.generic {indexing_maps = [#x, #x, #x], iterator_types = ["parallel"]}
      ins(%x, %y : tensor<63xf32>, tensor<63xf32>) outs(%empty : tensor<63xf16>) {
  ^bb0(%a: f32, %b: f32, %out: f16):
    %wide = arith.mulf %a, %b : f32
    %half = arith.truncf %wide : f32 to f16
    linalg.yield %half : f16
  } -> tensor<63xf16>
  return %product : tensor<63xf16>
}
