// Widening a rank-0 fp8 tensor to f32 inside a vectorized kernel crashed the lowering to AMD's
// conversion instructions.
//
// ISSUE: https://github.com/iree-org/iree/issues/19921
// FIX(rocm): https://github.com/iree-org/iree/pull/19943 after 3.2.0
// BUG(rocm): crash: ConvertToROCDLPass
// BUG(cuda): error: LLVM Translation failed for operation: builtin.unrealized_conversion_cast
// TAGS: linalg, quantization
//
// The cuda failure is another bug: a cast is left over when the kernel is translated to LLVM.
//
// The scalar is widened by the chip's own instruction.
// RUN(rocm, iree>=3.2): FileCheck %s --input-file=%{isa}
// CHECK: v_cvt_{{(pk_)?}}f32_fp8
#scalar = affine_map<(i) -> ()>
#each = affine_map<(i) -> (i)>
func.func @main(%scale: tensor<f8E4M3FNUZ>, %values: tensor<256xf32>) -> tensor<256xf32> {
  %empty = tensor.empty() : tensor<256xf32>
  %scaled = linalg.generic {indexing_maps = [#scalar, #each, #each], iterator_types = ["parallel"]}
      ins(%scale, %values : tensor<f8E4M3FNUZ>, tensor<256xf32>) outs(%empty : tensor<256xf32>) {
  ^bb0(%factor: f8E4M3FNUZ, %value: f32, %unused: f32):
    %wide_factor = arith.extf %factor : f8E4M3FNUZ to f32
    %product = arith.mulf %wide_factor, %value : f32
    linalg.yield %product : f32
  } -> tensor<256xf32>
  return %scaled : tensor<256xf32>
}
