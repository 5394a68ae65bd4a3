// Picking rows by index out of one plane of a table's middle axis read from the wrong addresses.
//
// ISSUE: https://github.com/iree-org/iree/issues/19749
// BUG: wrong: result 0
// TAGS: torch, gather
//
// It is fixed for cpu. On the emulator 3.14.0 still has it for rocm: the kernel steps 256 bytes for each row, where a
// row of the table has 512.
func.func @main(%table: !torch.vtensor<[57,2,128],f16>, %rows: !torch.vtensor<[2],si64>) -> !torch.vtensor<[2,128],f16> {
  %c0 = torch.constant.int 0
  %c1 = torch.constant.int 1
  %plane = torch.aten.select.int %table, %c1, %c0 : !torch.vtensor<[57,2,128],f16>, !torch.int, !torch.int -> !torch.vtensor<[57,128],f16>
  %picked = torch.aten.index_select %plane, %c0, %rows : !torch.vtensor<[57,128],f16>, !torch.int, !torch.vtensor<[2],si64> -> !torch.vtensor<[2,128],f16>
  return %picked : !torch.vtensor<[2,128],f16>
}
