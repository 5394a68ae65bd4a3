// A Slice with a negative step was handed to a tensor op that cannot walk backwards.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3763
// FIX: https://github.com/llvm/torch-mlir/pull/3763 after 20240828.999
// BUG: wrong: result 0: 24 of 24 elements differ; the worst, at [4, 2], is 2.004
// BUG: check: arith.subi
// TAGS: onnx
//
// The rows are flipped by a lookup.
// RUN(iree>=20240828.999): FileCheck %s --input-file=%{ir:input}
// CHECK: arith.subi
// CHECK-NEXT: tensor.extract {{.*}}tensor<6x4xf32>
func.func @main(%x: !torch.vtensor<[6,4],f32>) -> !torch.vtensor<[6,4],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %start = torch.vtensor.literal(dense<5> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %end = torch.vtensor.literal(dense<-7> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %axis = torch.vtensor.literal(dense<0> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %step = torch.vtensor.literal(dense<-1> : tensor<1xsi64>) : !torch.vtensor<[1],si64>
  %reversed = torch.operator "onnx.Slice"(%x, %start, %end, %axis, %step)
      : (!torch.vtensor<[6,4],f32>, !torch.vtensor<[1],si64>, !torch.vtensor<[1],si64>, !torch.vtensor<[1],si64>,
        !torch.vtensor<[1],si64>) -> !torch.vtensor<[6,4],f32>
  return %reversed : !torch.vtensor<[6,4],f32>
}
