// A pointwise convolution to 257 channels was given a tile that does not fit in shared memory.
//
// ISSUE: https://github.com/iree-org/iree/issues/19511
// BUG(rocm): error: uses {{[0-9]+}} bytes of shared memory
// TAGS: onnx
// NO-FILECHECK: The chip's shared memory is the limit that failed, and every repro is held to it.
func.func @main(%image: !torch.vtensor<[1,128,4,256],f32>, %filters: !torch.vtensor<[257,128,1,1],f32>,
      %bias: !torch.vtensor<[257],f32>) -> !torch.vtensor<[1,257,4,256],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %features = torch.operator "onnx.Conv"(%image, %filters, %bias)
      : (!torch.vtensor<[1,128,4,256],f32>, !torch.vtensor<[257,128,1,1],f32>, !torch.vtensor<[257],f32>)
      -> !torch.vtensor<[1,257,4,256],f32>
  return %features : !torch.vtensor<[1,257,4,256],f32>
}
