// A negative base raised to a whole float exponent gives NaN.
//
// ISSUE: https://github.com/iree-org/iree/issues/19996
// BUG: wrong: result 0: 16 of 16 elements differ; the worst, at [0], is nan, expected -0.988
// TAGS: torch
//
// The report has a constant exponent, which passes; an exponent that is an argument does not.
//
// Since 3.3.0 the cpu computes exp(y * log(x)) whatever the sign. rocm is right because it calls its library's pow.
// RUN(rocm, iree>=3.3): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: llvm.call @__ocml_pow_f32
!values = !torch.vtensor<[16],f32>
func.func @main(%base: !values, %exponent: !values) -> !values {
  %power = torch.aten.pow.Tensor_Tensor %base, %exponent : !values, !values -> !values
  return %power : !values
}
