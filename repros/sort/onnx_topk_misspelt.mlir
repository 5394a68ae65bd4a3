// TopK never compiled: its pattern was registered under another spelling, and took k as a tensor.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3103
// FIX: https://github.com/llvm/torch-mlir/pull/3103 after 20240410.859
// BUG: error: failed to legalize operation 'torch.operator'{{[\s\S]*}}ReduceOpVariants
// TAGS: onnx
//
// The rows are sorted, and their first two columns are kept.
// RUN(iree>=20240410.859): FileCheck %s --input-file=%{ir:input}
// CHECK: iree_linalg_ext.{{sort|topk}}
// CHECK: tensor<3x8xi64> to tensor<3x2xi64>
func.func @main(%scores: !torch.vtensor<[3,8],f32>)
    -> (!torch.vtensor<[3,2],f32>, !torch.vtensor<[3,2],si64>) attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %negated = torch.operator "onnx.Neg"(%scores) : (!torch.vtensor<[3,8],f32>) -> !torch.vtensor<[3,8],f32>
  %k = torch.vtensor.literal(dense<2> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %best, %places = torch.operator "onnx.TopK"(%negated, %k) {torch.onnx.axis = 1 : si64}
      : (!torch.vtensor<[3,8],f32>, !torch.vtensor<[1],si64>) -> (!torch.vtensor<[3,2],f32>, !torch.vtensor<[3,2],si64>)
  return %best, %places : !torch.vtensor<[3,2],f32>, !torch.vtensor<[3,2],si64>
}
