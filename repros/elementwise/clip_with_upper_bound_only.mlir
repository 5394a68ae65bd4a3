// Clip refused to compile when its lower bound was left out.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/2976
// FIX: https://github.com/llvm/torch-mlir/pull/2976 after 20240226.813
// BUG: error: failed to legalize operation 'torch.operator'{{[\s\S]*}}ConvertTorchOnnxToTorch
// TAGS: onnx
//
// There is one bound to compare with.
// RUN(iree>=20240226.813): FileCheck %s --input-file=%{ir:input}
// CHECK: ins({{.*}}tensor<8xf32>, tensor<f32>)
// CHECK: arith.cmpf ugt
// CHECK-NOT: arith.cmpf
func.func @main(%x: !torch.vtensor<[8],f32>, %top: !torch.vtensor<[],f32>) -> !torch.vtensor<[8],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %none = torch.constant.none
  %clipped = torch.operator "onnx.Clip"(%x, %none, %top)
      : (!torch.vtensor<[8],f32>, !torch.none, !torch.vtensor<[],f32>) -> !torch.vtensor<[8],f32>
  return %clipped : !torch.vtensor<[8],f32>
}
