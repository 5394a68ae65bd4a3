// Each thread of a softmax kept the maximum and the sum of every row in scratch memory, which
// overflows the stack frame at a model's size.
//
// ISSUE: https://github.com/iree-org/iree/issues/19180
// BUG(rocm): check: scratch
// TAGS: onnx
// LIMIT(rocm): scratch <= 0
//
// The softmax's kernel gets to its result with no access to scratch memory.
// RUN(rocm, iree>=3.0): FileCheck %s --input-file=%{isa}
// CHECK: softmax_16x2x4x144
// CHECK-NOT: scratch_{{load|store}}
// CHECK: {{buffer|global}}_store_dword
// CHECK-NOT: scratch_{{load|store}}
!scores = !torch.vtensor<[16,2,4,144],f32>
!bias = !torch.vtensor<[1,2,4,144],f32>
func.func @main(%scores: !scores, %bias: !bias) -> !scores attributes {torch.onnx_meta.opset_version = 21 : si64} {
  %biased = torch.operator "onnx.Add"(%scores, %bias) : (!scores, !bias) -> !scores
  %weights = torch.operator "onnx.Softmax"(%biased) {torch.onnx.axis = -1 : si64} : (!scores) -> !scores
  return %weights : !scores
}
