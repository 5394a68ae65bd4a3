// MatMulInteger read a uint8 zero point of 128 or more as negative, and so added it instead of
// subtracting it.
//
// ISSUE: https://github.com/iree-org/iree/issues/24583
// FIX: https://github.com/llvm/torch-mlir/pull/4601 after 3.12.0
// BUG(cpu): wrong: result 0
// TAGS: onnx, quantization
//
// On lavapipe it is wrong for another cause: the SPIR-V reads workgroup memory with no barrier.
func.func @main(%lhs: !torch.vtensor<[4,8],ui8>, %rhs: !torch.vtensor<[8,5],ui8>,
                %lhs_zero: !torch.vtensor<[],ui8>, %rhs_zero: !torch.vtensor<[],ui8>) -> !torch.vtensor<[4,5],si32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %product = torch.operator "onnx.MatMulInteger"(%lhs, %rhs, %lhs_zero, %rhs_zero)
      : (!torch.vtensor<[4,8],ui8>, !torch.vtensor<[8,5],ui8>, !torch.vtensor<[],ui8>, !torch.vtensor<[],ui8>)
      -> !torch.vtensor<[4,5],si32>
  return %product : !torch.vtensor<[4,5],si32>
}
