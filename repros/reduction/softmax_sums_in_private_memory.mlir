// The last step of a softmax with odd sizes was not fused into the loop over workgroups. Each thread
// kept its rows' maxima and sums in private memory, and then divided other rows by entries that it had
// never written. Seen on the emulator.
//
// ISSUE: https://github.com/iree-org/iree/issues/19189
// FIX: https://github.com/iree-org/iree/pull/19212 after 3.0.0
// BUG(rocm): wrong: result 0: {{[0-9]+}} of 1083 elements differ
// BUG(rocm): check: scratch
// LIMIT(rocm): scratch <= 0
// TAGS: linalg, attention
//
// A row's maximum and sum stay with the threads that use them, and never go to scratch memory.
// RUN(rocm, iree>=3.0): FileCheck %s --input-file=%{isa}
// CHECK: softmax_3x19x19
// CHECK-NOT: scratch_{{load|store}}
// CHECK: {{buffer|global}}_store_dword
// CHECK-NOT: scratch_{{load|store}}
!scores = tensor<3x19x19xf32>
func.func @main(%scores: !scores) -> !scores {
  %empty = tensor.empty() : !scores
  %weights = linalg.softmax dimension(2) ins(%scores : !scores) outs(%empty : !scores) -> !scores
  return %weights : !scores
}
