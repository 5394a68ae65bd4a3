// A layer norm of a single sample could not be distributed over threads once its reduction was
// split.
//
// ISSUE: https://github.com/iree-org/iree/issues/23650
// BUG(rocm): error: 'func.func' op failed to distribute
// BUG(cuda): error: 'func.func' op failed to distribute
// TAGS: torch
// FLAGS: --iree-opt-level=O3 --iree-dispatch-creation-enable-split-reduction
//
// On cuda the same pass fails with the same error.
//
// The bug needs the split. A compiler that only stopped splitting would pass, but for this check.
// RUN(iree>=3.11): FileCheck %s --input-file=%{ir:flow}
// CHECK: scf.forall
// CHECK: "reduction"
// CHECK: split_reduction_mapping
!sample = !torch.vtensor<[1,32,64,32],f32>
!statistic = !torch.vtensor<[1,1,1,1],f32>
func.func @main(%sample: !sample) -> (!sample, !statistic, !statistic) {
  %channels = torch.constant.int 32
  %height = torch.constant.int 64
  %width = torch.constant.int 32
  %shape = torch.prim.ListConstruct %channels, %height, %width
      : (!torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %none = torch.constant.none
  %epsilon = torch.constant.float 1.0e-05
  %normal, %mean, %inverse_deviation = torch.aten.native_layer_norm %sample, %shape, %none, %none, %epsilon
      : !sample, !torch.list<int>, !torch.none, !torch.none, !torch.float -> !sample, !statistic, !statistic
  return %normal, %mean, %inverse_deviation : !sample, !statistic, !statistic
}
