// A Slice with a negative step ignored its start and always ran down to the first element.
//
// ISSUE: https://github.com/iree-org/iree/issues/24584
// FIX: https://github.com/llvm/torch-mlir/pull/4630 after 3.12.0
// BUG: wrong: result 0: 15 of 15 elements differ; the worst, at [0, 0], is 0.84871036, expected -2.1152194
// BUG: check: tensor.extract_slice
// TAGS: onnx
//
// The rows are reversed, so column 7 of 10 is where the slice starts at offset 2.
// RUN(iree>=20241104.1068): FileCheck %s --input-file=%{ir:input}
// CHECK: tensor.extract_slice %{{.*}}[0, 2] [3, 5] [1, 1]
func.func @main(%rows: !torch.vtensor<[3,10],f32>) -> !torch.vtensor<[3,5],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %start = torch.vtensor.literal(dense<7> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %end = torch.vtensor.literal(dense<2> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %axis = torch.vtensor.literal(dense<1> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %step = torch.vtensor.literal(dense<-1> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %reversed = torch.operator "onnx.Slice"(%rows, %start, %end, %axis, %step)
      : (!torch.vtensor<[3,10],f32>, !torch.vtensor<[1],si64>, !torch.vtensor<[1],si64>,
         !torch.vtensor<[1],si64>, !torch.vtensor<[1],si64>) -> !torch.vtensor<[3,5],f32>
  return %reversed : !torch.vtensor<[3,5],f32>
}
