// A max pool that feeds a Gemm was not fused into the loop over workgroups, and wrote its result outside it.
//
// ISSUE: https://github.com/iree-org/iree/issues/20723
// BUG: error: 'linalg.pooling_nchw_max' op failed to fuse consumers
// BUG: error: op write affecting operations on global resources are restricted to workgroup
// TAGS: onnx
// NO-FILECHECK: The compiler's own verifier finds a write outside the loop, and the dispatch has no stable shape.
!rows = !torch.vtensor<[8,64],f32>
func.func @main(%image: !torch.vtensor<[8,64,1,256],f32>, %weight: !torch.vtensor<[64,64],f32>,
      %bias: !torch.vtensor<[64],f32>) -> !rows attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %pooled = torch.operator "onnx.MaxPool"(%image)
      {torch.onnx.kernel_shape = [1 : si64, 256 : si64], torch.onnx.strides = [1 : si64, 256 : si64]}
      : (!torch.vtensor<[8,64,1,256],f32>) -> !torch.vtensor<[8,64,1,1],f32>
  %rows = torch.operator "onnx.Flatten"(%pooled) : (!torch.vtensor<[8,64,1,1],f32>) -> !rows
  %y = torch.operator "onnx.Gemm"(%rows, %weight, %bias)
      : (!rows, !torch.vtensor<[64,64],f32>, !torch.vtensor<[64],f32>) -> !rows
  return %y : !rows
}
