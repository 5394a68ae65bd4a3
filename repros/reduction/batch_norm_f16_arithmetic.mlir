// An f16 batch norm did its arithmetic in f16 instead of f32, which overflowed on the way to a
// small result.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4683
// FIX: https://github.com/llvm/torch-mlir/pull/4683 after 3.12.0
// BUG: wrong: result 0: 14 of 32 elements differ; the worst, at [0, 0, 0, 0], is -inf, expected -1.076e+03
// BUG: check: math.rsqrt
// TAGS: torch
//
// The arithmetic is in f32, and only its result is narrowed.
// RUN: FileCheck %s --input-file=%{ir:input}
// CHECK: math.rsqrt {{.*}} : f32
// CHECK: arith.mulf {{.*}} : f32
// CHECK: arith.truncf {{.*}} : f32 to f16
!image = !torch.vtensor<[1,2,4,4],f16>
!channels = !torch.vtensor<[2],f16>
func.func @main(%image: !image, %weight: !channels, %bias: !channels, %mean: !channels,
                %variance: !channels) -> !image {
  %false = torch.constant.bool false
  %momentum = torch.constant.float 0.1
  %epsilon = torch.constant.float 1.0e-5
  %normed = torch.aten.batch_norm %image, %weight, %bias, %mean, %variance, %false, %momentum, %epsilon, %false
      : !image, !channels, !channels, !channels, !channels, !torch.bool, !torch.float, !torch.float, !torch.bool
      -> !image
  return %normed : !image
}
