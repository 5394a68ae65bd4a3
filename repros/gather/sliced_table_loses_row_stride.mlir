// A lookup in a slice of a table's columns steps from row to row by the slice's width, and not by the table's.
//
// BUG: wrong: result 0: 24 of 26 elements differ
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%table: !torch.vtensor<[13,5],f32>, %ids: !torch.vtensor<[2],si64>) -> !torch.vtensor<[13,2],f32> {
  %int1 = torch.constant.int 1
  %int5 = torch.constant.int 5
  %columns = torch.aten.slice.Tensor %table, %int1, %int1, %int5, %int1
      : !torch.vtensor<[13,5],f32>, !torch.int, !torch.int, !torch.int, !torch.int -> !torch.vtensor<[13,4],f32>
  %picked = torch.aten.index_select %columns, %int1, %ids
      : !torch.vtensor<[13,4],f32>, !torch.int, !torch.vtensor<[2],si64> -> !torch.vtensor<[13,2],f32>
  return %picked : !torch.vtensor<[13,2],f32>
}
