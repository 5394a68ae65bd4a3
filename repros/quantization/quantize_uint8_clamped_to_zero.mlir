// Quantizing to uint8 took the upper bound 255 for -1, which clamped every value to the same
// result.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3018
// FIX: https://github.com/llvm/torch-mlir/pull/3018 after 20240226.813
// BUG: wrong: result 0: 16 of 16 elements differ; the worst, at [7], is 0, expected 82
// BUG: check: 2.550000e+02
// TAGS: torch, quantization
//
// The values are clamped to 255.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: %[[TOP:[a-z0-9_]+]] = arith.constant 2.550000e+02
// CHECK: {{arith.cmpf ugt,|arith.minimumf}} %{{.*}}, %[[TOP]] :
// CHECK: arith.fptoui
func.func @main(%values: !torch.vtensor<[16],f32>) -> !torch.vtensor<[16],ui8> {
  %scale = torch.constant.float 0.125
  %zero = torch.constant.int 10
  %quint8 = torch.constant.int 13
  %quantized = torch.aten.quantize_per_tensor %values, %scale, %zero, %quint8
      : !torch.vtensor<[16],f32>, !torch.float, !torch.int, !torch.int -> !torch.vtensor<[16],!torch.quint8>
  %bytes = torch.aten.int_repr %quantized : !torch.vtensor<[16],!torch.quint8> -> !torch.vtensor<[16],ui8>
  return %bytes : !torch.vtensor<[16],ui8>
}
