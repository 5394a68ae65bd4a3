// A bf16 layer norm broadcast its f32 mean straight into a bf16 tensor.
//
// ISSUE: https://github.com/llvm/torch-mlir/pull/4168
// FIX: https://github.com/llvm/torch-mlir/pull/4168 after 3.4.0
// BUG: error: failed to legalize unresolved materialization from ('tensor<2x16xf32>')
// TAGS: torch
//
// The mean is narrowed before it is broadcast.
// RUN(iree>=3.4): FileCheck %s --input-file=%{ir:input}
// CHECK: ins({{.*}}tensor<2x1xf32>) outs({{.*}}tensor<2x1xbf16>)
// CHECK: arith.truncf
func.func @main(%x: !torch.vtensor<[2,16],bf16>, %scale: !torch.vtensor<[16],bf16>,
      %bias: !torch.vtensor<[16],bf16>) -> !torch.vtensor<[2,16],bf16> {
  %int16 = torch.constant.int 16
  %shape = torch.prim.ListConstruct %int16 : (!torch.int) -> !torch.list<int>
  %epsilon = torch.constant.float 1.0e-5
  %normed, %mean, %rstd = torch.aten.native_layer_norm %x, %shape, %scale, %bias, %epsilon
      : !torch.vtensor<[2,16],bf16>, !torch.list<int>, !torch.vtensor<[16],bf16>, !torch.vtensor<[16],bf16>,
        !torch.float -> !torch.vtensor<[2,16],bf16>, !torch.vtensor<[2,1],f32>, !torch.vtensor<[2,1],f32>
  return %normed : !torch.vtensor<[2,16],bf16>
}
