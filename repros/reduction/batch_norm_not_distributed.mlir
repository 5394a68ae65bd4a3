// A batch norm fused into one kernel could not be distributed over threads, as its reductions and
// its last step order their loops differently.
//
// ISSUE: https://github.com/iree-org/iree/issues/23951
// FIX: https://github.com/iree-org/iree/pull/23991 after 3.11.0
// BUG(rocm): error: 'func.func' op failed to distribute
// TAGS: torch
// FLAGS(iree>=3.3): --iree-opt-level=O3
//
// On rocm, 3.3.0 to 3.6.0 have another bug, seen on the emulator. The warp reduction reads the image whose index is
// (thread / 4) / 64, which is 0 for all of its 128 threads.
//
// It is still one kernel, which goes on from the reductions to the last step with no scratch memory.
// RUN(rocm, iree>=3.11): FileCheck %s --input-file=%{isa}
// CHECK-NOT: {{s_endpgm|scratch_store}}
// CHECK: v_rsq_f32
// CHECK-NOT: scratch_store
// CHECK: {{buffer|global}}_store_dword
// CHECK-NOT: dispatch_1
!batch = !torch.vtensor<[2,4,16,16],f32>
!channels = !torch.vtensor<[1,4,1,1],f32>
func.func @main(%batch: !batch) -> !batch {
  %zero = torch.constant.int 0
  %one = torch.constant.int 1
  %two = torch.constant.int 2
  %three = torch.constant.int 3
  %true = torch.constant.bool true
  %dims = torch.prim.ListConstruct %zero, %two, %three : (!torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %variance, %mean = torch.aten.var_mean.correction %batch, %dims, %zero, %true
      : !batch, !torch.list<int>, !torch.int, !torch.bool -> !channels, !channels
  %centred = torch.aten.sub.Tensor %batch, %mean, %one : !batch, !channels, !torch.int -> !batch
  %scale = torch.aten.rsqrt %variance : !channels -> !channels
  %normal = torch.aten.mul.Tensor %centred, %scale : !batch, !channels -> !batch
  return %normal : !batch
}
