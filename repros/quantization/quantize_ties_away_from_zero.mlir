// QuantizeLinear rounded ties away from zero instead of to the even neighbour.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3569
// FIX: https://github.com/llvm/torch-mlir/pull/3569 after 20240724.964
// BUG: wrong: result 0: 4 of 16 elements differ; the worst, at [3], is -3, expected -2
// BUG: check: math.roundeven
// TAGS: onnx, quantization
//
// Ties go to the even neighbour, either by name or inside the quantizing op that 3.14 has.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: {{math.roundeven|iree_linalg_ext.quantize_affine}}
// CHECK: tensor<16xi8>
func.func @main(%values: !torch.vtensor<[16],f32>) -> !torch.vtensor<[16],si8>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %scale = torch.vtensor.literal(dense<0.5> : tensor<f32>) : !torch.vtensor<[],f32>
  %zero = torch.vtensor.literal(dense<0> : tensor<si8>) : !torch.vtensor<[],si8>
  %quantized = torch.operator "onnx.QuantizeLinear"(%values, %scale, %zero)
      : (!torch.vtensor<[16],f32>, !torch.vtensor<[],f32>, !torch.vtensor<[],si8>) -> !torch.vtensor<[16],si8>
  return %quantized : !torch.vtensor<[16],si8>
}
