// A padded 7x7 depthwise convolution silently lost its bias.
//
// ISSUE: https://github.com/iree-org/iree/issues/19339
// FIX: https://github.com/iree-org/iree/pull/19356 after 3.0.0
// BUG: wrong: result 0: 1568 of 1568 elements differ; the worst, at [0, 7, 8, 8], is -7.81
// BUG: check: tensor<8xf32>
// TAGS: torch
//
// The report came through ONNX; this is the aten op that it becomes.
//
// Some kernel reads the bias.
// RUN: FileCheck %s --input-file=%{ir:flow}
// CHECK: flow.dispatch @{{.*}} : ({{.*}}tensor<8xf32>{{.*}}) -> tensor<{{(1x)?8x(14x14|196)}}xf32>
!image = !torch.vtensor<[1,8,14,14],f32>
!filters = !torch.vtensor<[8,1,7,7],f32>
!bias = !torch.vtensor<[8],f32>
!ints = !torch.list<int>
func.func @main(%image: !image, %filters: !filters, %bias: !bias) -> !image {
  %no = torch.constant.bool false
  %c0 = torch.constant.int 0
  %c1 = torch.constant.int 1
  %c3 = torch.constant.int 3
  %groups = torch.constant.int 8
  %zeros = torch.prim.ListConstruct %c0, %c0 : (!torch.int, !torch.int) -> !ints
  %ones = torch.prim.ListConstruct %c1, %c1 : (!torch.int, !torch.int) -> !ints
  %pad = torch.prim.ListConstruct %c3, %c3 : (!torch.int, !torch.int) -> !ints
  %convolved = torch.aten.convolution %image, %filters, %bias, %ones, %pad, %ones, %no, %zeros, %groups
      : !image, !filters, !bias, !ints, !ints, !ints, !torch.bool, !ints, !torch.int -> !image
  return %convolved : !image
}
