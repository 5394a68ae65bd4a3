// MatMulInteger read a uint8 zero point of 128 or more as negative, and so added it instead of
// subtracting it.
//
// ISSUE: https://github.com/iree-org/iree/issues/24583
// FIX(cpu): https://github.com/llvm/torch-mlir/pull/4601 after 3.12.0
// FIX(rocm): https://github.com/llvm/torch-mlir/pull/4601 after 3.12.0
// BUG: wrong: result 0: 20 of 20 elements differ; the worst, at [0, 2], is 669462, expected 6422
// BUG: check: arith.extsi
// BUG(vulkan): wrong: result 0: {{[0-9]+}} of 20 elements differ
// TAGS: onnx, quantization
//
// On lavapipe it is wrong for another cause: the SPIR-V reads workgroup memory with no barrier.
//
// Both zero points are widened as unsigned before they are subtracted.
// RUN(iree>=3.5): FileCheck %s --input-file=%{ir:input}
// CHECK-NOT: arith.extsi
// CHECK: arith.subi
// CHECK-NOT: arith.extsi
// CHECK: arith.subi
// CHECK: linalg.matmul ins({{.*}} : tensor<4x8xi32>, tensor<8x5xi32>)
func.func @main(%lhs: !torch.vtensor<[4,8],ui8>, %rhs: !torch.vtensor<[8,5],ui8>,
                %lhs_zero: !torch.vtensor<[],ui8>, %rhs_zero: !torch.vtensor<[],ui8>) -> !torch.vtensor<[4,5],si32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %product = torch.operator "onnx.MatMulInteger"(%lhs, %rhs, %lhs_zero, %rhs_zero)
      : (!torch.vtensor<[4,8],ui8>, !torch.vtensor<[8,5],ui8>, !torch.vtensor<[],ui8>, !torch.vtensor<[],ui8>)
      -> !torch.vtensor<[4,5],si32>
  return %product : !torch.vtensor<[4,5],si32>
}
