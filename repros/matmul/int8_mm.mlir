// An int8 matrix product with an int8 result crashes the compiler as it narrows the accumulator.
//
// ISSUE: https://github.com/iree-org/iree/issues/23136
// BUG: crash: ConvertTorchToLinalg
// TAGS: torch, quantization
//
// The releases that compile this hand the operands to the matmul as bytes, and a fix should too.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: linalg.matmul ins({{.*}} : tensor<7x7xi8>, tensor<7x7xi8>)
func.func @main(%a: !torch.vtensor<[7,7],si8>, %b: !torch.vtensor<[7,7],si8>) -> !torch.vtensor<[7,7],si8> {
  %product = torch.aten.mm %a, %b : !torch.vtensor<[7,7],si8>, !torch.vtensor<[7,7],si8> -> !torch.vtensor<[7,7],si8>
  return %product : !torch.vtensor<[7,7],si8>
}
