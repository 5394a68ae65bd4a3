// ScatterElements did not count negative indices from the end, and wrote to the row before.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3582
// FIX: https://github.com/llvm/torch-mlir/pull/3582 after 20240724.964
// BUG: wrong: result 0
// TAGS: onnx, scatter
func.func @main(%table: !torch.vtensor<[3,5],f32>, %indices: !torch.vtensor<[3,1],si64>,
                %updates: !torch.vtensor<[3,1],f32>) -> !torch.vtensor<[3,5],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %updated = torch.operator "onnx.ScatterElements"(%table, %indices, %updates) {torch.onnx.axis = 1 : si64}
      : (!torch.vtensor<[3,5],f32>, !torch.vtensor<[3,1],si64>, !torch.vtensor<[3,1],f32>) -> !torch.vtensor<[3,5],f32>
  return %updated : !torch.vtensor<[3,5],f32>
}
