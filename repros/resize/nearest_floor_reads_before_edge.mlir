// Nearest Resize that rounds down read index -1 for its first row and column.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4548
// FIX: https://github.com/llvm/torch-mlir/pull/4548 after 3.11.0
// BUG: wrong: result 0: 22 of 72 elements differ; the worst, at [0, 1, 0, 0], is 6.0
// BUG: check: arith.maximumf
// TAGS: onnx
//
// The index is clamped from both sides.
// RUN(iree>=3.11): FileCheck %s --input-file=%{ir:input}
// CHECK: math.floor
// CHECK: arith.maximumf
// CHECK: arith.minimumf
// CHECK: tensor.extract {{.*}}tensor<1x2x3x3xf32>
func.func @main(%image: !torch.vtensor<[1,2,3,3],f32>) -> !torch.vtensor<[1,2,6,6],f32>
    attributes {torch.onnx_meta.opset_version = 19 : si64} {
  %sizes = torch.vtensor.literal(dense<[1, 2, 6, 6]> : tensor<4xsi64>) : !torch.vtensor<[4],si64>
  %none = torch.constant.none
  %large = torch.operator "onnx.Resize"(%image, %none, %none, %sizes)
      {torch.onnx.mode = "nearest", torch.onnx.nearest_mode = "floor",
        torch.onnx.coordinate_transformation_mode = "half_pixel"}
      : (!torch.vtensor<[1,2,3,3],f32>, !torch.none, !torch.none, !torch.vtensor<[4],si64>)
      -> !torch.vtensor<[1,2,6,6],f32>
  return %large : !torch.vtensor<[1,2,6,6],f32>
}
