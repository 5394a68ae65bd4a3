// An instance norm divides its variance by -1 where the length is dynamic, which gives NaN.
//
// ISSUE: https://github.com/iree-org/iree/issues/22956
// BUG: wrong: result 0: 10 of 10 elements differ; the worst, at {{.*}}, is nan
// TAGS: torch
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
//
// At O3, cpu does not get that far: it puts a buffer of dynamic size on the stack, which exceeds its limit.
!signal = !torch.vtensor<[1,2,?],f32>
!channels = !torch.vtensor<[2],f32>
func.func @main(%x: !signal, %scale: !channels, %bias: !channels) -> !signal {
  %none = torch.constant.none
  %true = torch.constant.bool true
  %false = torch.constant.bool false
  %momentum = torch.constant.float 1.0e-01
  %epsilon = torch.constant.float 1.0e-05
  %normed = torch.aten.instance_norm %x, %scale, %bias, %none, %none, %true, %momentum, %epsilon, %false
      : !signal, !channels, !channels, !torch.none, !torch.none, !torch.bool, !torch.float, !torch.float, !torch.bool
      -> !signal
  return %normed : !signal
}
