// A float that the host converts to i64 had no instruction in the VM, although the conversion to i32 had one.
//
// ISSUE: https://github.com/iree-org/iree/issues/18501
// FIX: https://github.com/iree-org/iree/pull/18642 after 20240828.999
// BUG: error: failed to legalize operation 'arith.fptosi'
// TAGS: linalg
// RUN: FileCheck %s --input-file=%{ir:vm}
// CHECK: vm.cast.f32.si64
func.func @main(%bounds: tensor<2xf32>) -> tensor<4xi64> {
  %c0 = arith.constant 0 : index
  %bound = tensor.extract %bounds[%c0] : tensor<2xf32>
  %whole = arith.fptosi %bound : f32 to i64
  %wholes = flow.tensor.splat %whole : tensor<4xi64>
  return %wholes : tensor<4xi64>
}
