// With 512 rows the widened table took twice the chip's shared memory, and the compiler let it pass.
//
// ISSUE: https://github.com/iree-org/iree/issues/17226
// BUG(rocm): check: uses 131072 bytes of shared memory
// BUG(cpu): error: exceeded stack allocation limit
// LIMIT(rocm): shared-memory <= 64KiB
// TAGS: torch, gather, dynamic-shapes
//
// Only the elements that are looked up get widened, and no f32 table ever exists.
// RUN(iree>=20240410): FileCheck %s --input-file=%{ir:flow}
// CHECK-NOT: tensor<512x64xf32>
// CHECK: tensor.extract {{.*}} : tensor<512x64xf16>
// CHECK-NEXT: arith.extf
// CHECK-NOT: tensor<512x64xf32>
//
// Older releases widen the table in a kernel of its own, and the lookup reads it from memory.
// RUN(iree<20240410): FileCheck %s --input-file=%{ir:flow} --check-prefix=APART
// APART: %[[TABLE:[0-9]+]] = flow.dispatch.tensor.load {{.*}} -> tensor<512x64xf32>
// APART: tensor.extract %[[TABLE]]
!ids = !torch.vtensor<[4,?],si64>
!table = !torch.vtensor<[512,64],f16>
!wide = !torch.vtensor<[512,64],f32>
!rows = !torch.vtensor<[4,?,64],f32>
func.func @main(%ids: !ids, %table: !table) -> !rows {
  %f32 = torch.constant.int 6
  %no_padding = torch.constant.int -1
  %no = torch.constant.bool false
  %wide = torch.prims.convert_element_type %table, %f32 : !table, !torch.int -> !wide
  %rows = torch.aten.embedding %wide, %ids, %no_padding, %no, %no
      : !wide, !ids, !torch.int, !torch.bool, !torch.bool -> !rows
  return %rows : !rows
}
