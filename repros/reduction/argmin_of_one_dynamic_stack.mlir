// An argmin over an axis of size 1, beside dynamic axes, puts its unused minima on the stack.
//
// BUG(cpu): error: exceeded stack allocation limit
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
!places = !torch.vtensor<[?,?,1,?],si64>
func.func @main(%x: !torch.vtensor<[?,?,1,?],f32>, %starts: !places) -> !places {
  %int2 = torch.constant.int 2
  %true = torch.constant.bool true
  %places = torch.aten.argmin %x, %int2, %true : !torch.vtensor<[?,?,1,?],f32>, !torch.int, !torch.bool -> !places
  %int1 = torch.constant.int 1
  %next = torch.aten.add.Tensor %places, %starts, %int1 : !places, !places, !torch.int -> !places
  return %next : !places
}
