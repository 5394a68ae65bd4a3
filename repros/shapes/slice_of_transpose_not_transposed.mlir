// Moving a transpose below a slice that drops dimensions gave it the wrong permutation, here none at all.
//
// ISSUE: https://github.com/iree-org/iree/issues/22687
// FIX: https://github.com/iree-org/iree/pull/22754 after 3.9.0
// BUG: wrong: result 0: 6 of 9 elements differ
// BUG: check: transpose
// TAGS: linalg
// RUN(iree>=3.9.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.dispatch @{{.*}}transpose_3x3
!cache = tensor<2x2x3x3xf32>
!turned = tensor<2x3x3x2xf32>
func.func @main(%cache: !cache) -> tensor<3x3xf32> {
  %empty = tensor.empty() : !turned
  %turned = linalg.transpose ins(%cache : !cache) outs(%empty : !turned) permutation = [1, 3, 2, 0]
  %head = tensor.extract_slice %turned[1, 0, 0, 1] [1, 3, 3, 1] [1, 1, 1, 1] : !turned to tensor<3x3xf32>
  return %head : tensor<3x3xf32>
}
