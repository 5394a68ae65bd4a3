// With data tiling, a whole column of a deep weight was read as one vector.
//
// ISSUE: https://github.com/iree-org/iree/issues/24876
// BUG(cpu): error: One or more operations with large vector sizes
// FLAGS: --iree-opt-level=O3 --iree-opt-data-tiling
// TAGS: onnx
// NO-FILECHECK: The compiler's own limit on the size of a vector is the check.
func.func @main(%tokens: !torch.vtensor<[?,?,8192],f32>, %weight: !torch.vtensor<[8192,8],f32>)
    -> !torch.vtensor<[?,?,8],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %y = torch.operator "onnx.MatMul"(%tokens, %weight)
      : (!torch.vtensor<[?,?,8192],f32>, !torch.vtensor<[8192,8],f32>) -> !torch.vtensor<[?,?,8],f32>
  return %y : !torch.vtensor<[?,?,8],f32>
}
