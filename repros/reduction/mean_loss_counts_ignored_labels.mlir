// SoftmaxCrossEntropyLoss misread its ignore_index, and took its mean over the ignored labels too.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3585
// FIX: https://github.com/llvm/torch-mlir/pull/3585 after 20240724.964
// BUG: wrong: result 0: 1 of 1 elements differ; the worst, at [], is 1.560
// BUG: check: ["reduction"]
// TAGS: onnx
//
// The labels that count are summed, in integers.
// RUN(iree>=20240724.964): FileCheck %s --input-file=%{ir:input}
// CHECK: ["reduction"]{{.*}}ins({{.*}}tensor<4xi{{1|64}}>) outs({{.*}}tensor<i{{32|64}}>)
func.func @main(%scores: !torch.vtensor<[4,5],f32>, %labels: !torch.vtensor<[4],si64>)
    -> !torch.vtensor<[],f32> attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %loss = torch.operator "onnx.SoftmaxCrossEntropyLoss"(%scores, %labels)
      {torch.onnx.reduction = "mean", torch.onnx.ignore_index = 2 : si64}
      : (!torch.vtensor<[4,5],f32>, !torch.vtensor<[4],si64>) -> !torch.vtensor<[],f32>
  return %loss : !torch.vtensor<[],f32>
}
