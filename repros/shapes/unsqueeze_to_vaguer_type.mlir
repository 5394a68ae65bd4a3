// Unsqueeze did not compile when its result type knew fewer sizes than its operand.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4724
// FIX: https://github.com/llvm/torch-mlir/pull/4724 after 3.12.0
// BUG: error: failed to legalize unresolved materialization from ('!torch.vtensor<[2,?,5,1],f32>')
// TAGS: onnx
//
// The expansion keeps the sizes that the operand knows.
// RUN(iree>=3.12): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor<2x?x5xf32> into tensor<2x?x5x1xf32>
!column = !torch.vtensor<[?,?,5,1],f32>
func.func @main(%x: !torch.vtensor<[2,?,5],f32>) -> !column attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %axes = torch.operator "onnx.Constant"() {torch.onnx.value = dense<-1> : tensor<1xsi64>}
      : () -> !torch.vtensor<[1],si64>
  %column = torch.operator "onnx.Unsqueeze"(%x, %axes)
      : (!torch.vtensor<[2,?,5],f32>, !torch.vtensor<[1],si64>) -> !column
  return %column : !column
}
