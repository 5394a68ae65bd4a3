// A softmax fused with the transpose after it could not be distributed over threads.
//
// ISSUE: https://github.com/iree-org/iree/issues/22942
// FIX: https://github.com/iree-org/iree/pull/23221 after 3.10.0
// BUG(rocm): error: 'func.func' op failed to distribute
// TAGS: onnx
//
// After the exponentials, each row is summed across the lanes of a wave, and then across the waves.
// RUN(rocm, iree>=3.10): FileCheck %s --input-file=%{isa}
// CHECK: v_exp_f32
// CHECK: v_add_f32_dpp
// CHECK: s_barrier
// CHECK: {{buffer|global}}_store_dword
!scores = !torch.vtensor<[1,4,8,576],f32>
!heads_last = !torch.vtensor<[1,8,576,4],f32>
func.func @main(%scores: !scores) -> !heads_last attributes {torch.onnx_meta.opset_version = 21 : si64} {
  %weights = torch.operator "onnx.Softmax"(%scores) {torch.onnx.axis = -1 : si64} : (!scores) -> !scores
  %heads_last = torch.operator "onnx.Transpose"(%weights)
      {torch.onnx.perm = [0 : si64, 2 : si64, 3 : si64, 1 : si64]} : (!scores) -> !heads_last
  return %heads_last : !heads_last
}
