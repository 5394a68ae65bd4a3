// The whole index tensor of a scatter_add was built inside the scatter's kernel, in shared memory
// or on the stack.
//
// ISSUE: https://github.com/iree-org/iree/issues/20767
// FIX: https://github.com/iree-org/iree/pull/20791 after 3.4.0
// BUG(rocm): error: uses {{[0-9]+}} bytes of shared memory
// BUG(cpu): error: exceeded stack allocation limit
// TAGS: torch, scatter
// FLAGS(iree>=3.3): --iree-opt-level=O3
//
// The scatter's kernel only loads its indices.
// RUN(iree>=3.4): FileCheck %s --input-file=%{ir:flow}
// CHECK: func.func @{{.*}}scatter
// CHECK-NOT: {{tensor.insert_slice|tensor.concat|linalg.generic}}
// CHECK: iree_linalg_ext.scatter
!values = !torch.vtensor<[8,32,32],f16>
!rows = !torch.vtensor<[8,32,32],si64>
func.func @main(%updates: !values) -> !values {
  %none = torch.constant.none
  %false = torch.constant.bool false
  %first = torch.constant.int 0
  %int64 = torch.constant.int 4
  %rows = torch.aten.zeros_like %updates, %int64, %none, %none, %false, %none
      : !values, !torch.int, !torch.none, !torch.none, !torch.bool, !torch.none -> !rows
  %zeros = torch.aten.zeros_like %updates, %none, %none, %none, %false, %none
      : !values, !torch.none, !torch.none, !torch.none, !torch.bool, !torch.none -> !values
  %sums = torch.aten.scatter_add %zeros, %first, %rows, %updates : !values, !torch.int, !rows, !values -> !values
  return %sums : !values
}
