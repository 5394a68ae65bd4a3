// Picking rows by index out of one plane of a table's middle axis read from the wrong addresses.
//
// ISSUE: https://github.com/iree-org/iree/issues/19749
// BUG: wrong: result 0: 254 of 256 elements differ; the worst, at [1, 13], is 3.057, expected -1.641
// BUG(cpu): check: div|lshr
// TAGS: torch, gather
//
// It is fixed for cpu. On the emulator 3.14.0 still has it for rocm: the kernel steps 256 bytes for each row, where a
// row of the table has 512.
//
// On cpu the index into the plane is split into a row and a column, and the row is scaled by the table's stride.
// RUN(cpu, iree>=3.10): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: %[[STRIDE:[0-9]+]] = llvm.mlir.constant(256 :
// CHECK: llvm.{{[su]div|lshr}}
// CHECK: llvm.mul %{{[0-9]+}}, %[[STRIDE]]
!table = !torch.vtensor<[57,2,128],f16>
!plane = !torch.vtensor<[57,128],f16>
!rows = !torch.vtensor<[2],si64>
!picked = !torch.vtensor<[2,128],f16>
func.func @main(%table: !table, %rows: !rows) -> !picked {
  %c0 = torch.constant.int 0
  %c1 = torch.constant.int 1
  %plane = torch.aten.select.int %table, %c1, %c0 : !table, !torch.int, !torch.int -> !plane
  %picked = torch.aten.index_select %plane, %c0, %rows : !plane, !torch.int, !rows -> !picked
  return %picked : !picked
}
