// math.log10 followed by math.trunc becomes a call into libm, which the embedded CPU linker cannot resolve.
//
// ISSUE: https://github.com/iree-org/iree/issues/20165
// BUG(cpu): error: undefined symbol: log10f
// TAGS: linalg
//
// No release compiles it for cpu. On rocm the call goes to the device library, which is linked in.
// RUN(rocm): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: llvm.call @__ocml_log10_f32
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %logarithm = math.log10 %x : tensor<4xf32>
  %decade = math.trunc %logarithm : tensor<4xf32>
  return %decade : tensor<4xf32>
}
