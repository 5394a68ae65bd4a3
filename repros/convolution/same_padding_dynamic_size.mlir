// Conv worked out its automatic padding from the marker of an unknown size.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4066
// FIX: https://github.com/llvm/torch-mlir/pull/4066 after 3.3.0
// BUG: error: failed to legalize operation 'torch.operator'{{[\s\S]*}}ConvertTorchOnnxToTorch
// TAGS: onnx
//
// The padding is worked out at run time.
// RUN(iree>=3.3): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.pad {{.*}} low[0, 0, %{{.*}}] high[0, 0, %{{.*}}]
// CHECK: linalg.conv_2d_nchw_fchw {{.*}}tensor<1x2x?x?xf32>
func.func @main(%image: !torch.vtensor<[1,2,?,?],f32>, %filters: !torch.vtensor<[3,2,3,3],f32>)
    -> !torch.vtensor<[1,3,?,?],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %features = torch.operator "onnx.Conv"(%image, %filters)
      {torch.onnx.auto_pad = "SAME_UPPER", torch.onnx.strides = [2 : si64, 2 : si64]}
      : (!torch.vtensor<[1,2,?,?],f32>, !torch.vtensor<[3,2,3,3],f32>) -> !torch.vtensor<[1,3,?,?],f32>
  return %features : !torch.vtensor<[1,3,?,?],f32>
}
