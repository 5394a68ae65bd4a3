// A grouped convolution that starts from its bias kept that start in shared memory, and went over the limit.
//
// ISSUE: https://github.com/iree-org/iree/issues/22957
// FIX: https://github.com/iree-org/iree/pull/23254 after 3.10.0
// BUG(rocm): error: uses {{[0-9]+}} bytes of shared memory
// TAGS: onnx
//
// The kernel fits, and keeps its matrix instructions.
// RUN(rocm, iree>=3.10): FileCheck %s --input-file=%{isa}
// CHECK: conv_2x128x28x28x64x3x3
// CHECK: v_mfma_f32
func.func @main(%image: !torch.vtensor<[1,128,28,28],f32>, %filters: !torch.vtensor<[256,64,3,3],f32>,
      %bias: !torch.vtensor<[256],f32>) -> !torch.vtensor<[1,256,28,28],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %features = torch.operator "onnx.Conv"(%image, %filters, %bias)
      {torch.onnx.group = 2 : si64, torch.onnx.pads = [1 : si64, 1 : si64, 1 : si64, 1 : si64]}
      : (!torch.vtensor<[1,128,28,28],f32>, !torch.vtensor<[256,64,3,3],f32>, !torch.vtensor<[256],f32>)
      -> !torch.vtensor<[1,256,28,28],f32>
  return %features : !torch.vtensor<[1,256,28,28],f32>
}
