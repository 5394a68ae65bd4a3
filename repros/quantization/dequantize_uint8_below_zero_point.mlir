// Dequantizing a uint8 value below the zero point read the negative difference as unsigned and gave
// a huge number.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3122
// FIX: https://github.com/llvm/torch-mlir/pull/3122 after 20240410.859
// BUG: wrong: result 0: 7 of 16 elements differ; the worst, at [8], is 5.368709e+08, expected -11.375
// BUG: check: arith.sitofp
// TAGS: torch, quantization
//
// The byte is widened as unsigned, and its difference from the zero point is converted as signed.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: arith.extui
// CHECK: arith.subi
// CHECK-NEXT: arith.sitofp
func.func @main(%bytes: !torch.vtensor<[16],ui8>) -> !torch.vtensor<[16],f32> {
  %scale = torch.constant.float 0.125
  %zero = torch.constant.int 100
  %quantized = torch.aten._make_per_tensor_quantized_tensor %bytes, %scale, %zero
      : !torch.vtensor<[16],ui8>, !torch.float, !torch.int -> !torch.vtensor<[16],!torch.quint8>
  %values = torch.aten.dequantize.self %quantized : !torch.vtensor<[16],!torch.quint8> -> !torch.vtensor<[16],f32>
  return %values : !torch.vtensor<[16],f32>
}
