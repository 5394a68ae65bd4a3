// An einsum with no output axis lost its last operand while the equation was parsed.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/3634
// FIX: https://github.com/llvm/torch-mlir/pull/3634 after 20240828.999
// BUG: crash: iree-compile crashed in pass DecomposeComplexOps
// TAGS: onnx
//
// Both operands reach the product.
// RUN(iree>=20240828.999): FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.batch_matmul ins({{.*}}tensor<1x1x8xf32>, tensor<1x8x1xf32>)
func.func @main(%x: !torch.vtensor<[8],f32>, %y: !torch.vtensor<[8],f32>) -> !torch.vtensor<[],f32>
    attributes {torch.onnx_meta.opset_version = 17 : si64} {
  %dot = torch.operator "onnx.Einsum"(%x, %y) {torch.onnx.equation = "i,i"}
      : (!torch.vtensor<[8],f32>, !torch.vtensor<[8],f32>) -> !torch.vtensor<[],f32>
  return %dot : !torch.vtensor<[],f32>
}
