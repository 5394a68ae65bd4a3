// An f16 instance norm summed its variance in f16, which overflowed.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4510
// FIX: https://github.com/llvm/torch-mlir/pull/4510 after 3.11.0
// BUG: wrong: result 0: 510 of 512 elements differ; the worst, at [0, 0, 3, 11], is 0.3057, expected 5.21
// BUG: check: "reduction"
// TAGS: torch
//
// The mean and the variance are both summed in f32.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK-COUNT-2: "reduction"]{{.*}} outs({{.*}} : tensor<1x2x1x1xf32>)
!image = !torch.vtensor<[1,2,16,16],f16>
!channels = !torch.vtensor<[2],f16>
func.func @main(%image: !image, %weight: !channels, %bias: !channels) -> !image {
  %none = torch.constant.none
  %true = torch.constant.bool true
  %momentum = torch.constant.float 0.1
  %epsilon = torch.constant.float 1.0e-5
  %normed = torch.aten.instance_norm %image, %weight, %bias, %none, %none, %true, %momentum, %epsilon, %true
      : !image, !channels, !channels, !torch.none, !torch.none, !torch.bool, !torch.float, !torch.float, !torch.bool
      -> !image
  return %normed : !image
}
