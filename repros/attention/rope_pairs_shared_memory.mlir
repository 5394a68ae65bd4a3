// A rotary embedding that broadcasts pairs of values kept its whole result in shared memory.
//
// ISSUE: https://github.com/iree-org/iree/issues/18254
// BUG(rocm): error: uses {{[0-9]+}} bytes of shared memory
// TIMEOUT: 10
// TAGS: torch
// NO-FILECHECK: The chip's shared memory is the limit that failed, and every repro is held to it.
!turns = !torch.vtensor<[1,1,64,64,2,2],f32>
!wide = !torch.vtensor<[1,8,64,64,1,2],f32>
!cos = !torch.vtensor<[1,1,64,64,2],f32>
!even = !torch.vtensor<[1,8,64,64,1],f32>
!first = !torch.vtensor<[1,8,64,64,2],f32>
!half = !torch.vtensor<[1,8,64,128],f16>
func.func @main(%x: !torch.vtensor<[1,8,64,64,1,2],f16>, %turns: !turns) -> !half {
  %f32 = torch.constant.int 6
  %false = torch.constant.bool false
  %none = torch.constant.none
  %wide = torch.aten.to.dtype %x, %f32, %false, %false, %none
      : !torch.vtensor<[1,8,64,64,1,2],f16>, !torch.int, !torch.bool, !torch.bool, !torch.none -> !wide
  %int5 = torch.constant.int 5
  %int0 = torch.constant.int 0
  %cos = torch.aten.select.int %turns, %int5, %int0 : !turns, !torch.int, !torch.int -> !cos
  %int1 = torch.constant.int 1
  %sin = torch.aten.select.int %turns, %int5, %int1 : !turns, !torch.int, !torch.int -> !cos
  %even = torch.aten.select.int %wide, %int5, %int0 : !wide, !torch.int, !torch.int -> !even
  %odd = torch.aten.select.int %wide, %int5, %int1 : !wide, !torch.int, !torch.int -> !even
  %first = torch.aten.mul.Tensor %cos, %even : !cos, !even -> !first
  %second = torch.aten.mul.Tensor %sin, %odd : !cos, !even -> !first
  %sum = torch.aten.add.Tensor %first, %second, %int1 : !first, !first, !torch.int -> !first
  %int8 = torch.constant.int 8
  %int64 = torch.constant.int 64
  %int128 = torch.constant.int 128
  %sizes = torch.prim.ListConstruct %int1, %int8, %int64, %int128
      : (!torch.int, !torch.int, !torch.int, !torch.int) -> !torch.list<int>
  %flat = torch.aten.view %sum, %sizes : !first, !torch.list<int> -> !torch.vtensor<[1,8,64,128],f32>
  %f16 = torch.constant.int 5
  %half = torch.aten.to.dtype %flat, %f16, %false, %false, %none
      : !torch.vtensor<[1,8,64,128],f32>, !torch.int, !torch.bool, !torch.bool, !torch.none -> !half
  return %half : !half
}
