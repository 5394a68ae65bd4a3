// A cast that is padded twice, with two different values, is written outside the loop over workgroups.
//
// BUG: error: write affecting operations on global resources are restricted to workgroup
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
!outer = !torch.vtensor<[11,11],bf16>
func.func @main(%x: !torch.vtensor<[7,5],f32>) -> !outer {
  %bf16 = torch.constant.int 15
  %false = torch.constant.bool false
  %none = torch.constant.none
  %short = torch.aten.to.dtype %x, %bf16, %false, %false, %none
      : !torch.vtensor<[7,5],f32>, !torch.int, !torch.bool, !torch.bool, !torch.none -> !torch.vtensor<[7,5],bf16>
  %int3 = torch.constant.int 3
  %int0 = torch.constant.int 0
  %left = torch.prim.ListConstruct %int3, %int0 : (!torch.int, !torch.int) -> !torch.list<int>
  %float0.0 = torch.constant.float 0.0
  %inner = torch.aten.constant_pad_nd %short, %left, %float0.0
      : !torch.vtensor<[7,5],bf16>, !torch.list<int>, !torch.float -> !torch.vtensor<[7,8],bf16>
  %int2 = torch.constant.int 2
  %int1 = torch.constant.int 1
  %around = torch.prim.ListConstruct %int2, %int1, %int1, %int3
      : (!torch.int, !torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %float1.0 = torch.constant.float 1.0
  %outer = torch.aten.constant_pad_nd %inner, %around, %float1.0
      : !torch.vtensor<[7,8],bf16>, !torch.list<int>, !torch.float -> !outer
  return %outer : !outer
}
