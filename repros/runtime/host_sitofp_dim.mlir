// Converting a dynamic dimension from i64 to f32 on the host had no lowering to the VM.
//
// ISSUE: https://github.com/iree-org/iree/issues/19375
// FIX: https://github.com/iree-org/iree/pull/19455 after 3.0.0
// BUG: error: failed to legalize operation 'arith.sitofp'
// TAGS: linalg, dynamic-shapes
//
// The VM converts all 64 bits, as signed.
// RUN(iree>=3.0): FileCheck %s --input-file=%{ir:vm}
// CHECK: vm.cast.si64.f32
func.func @main(%x: tensor<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %half = arith.constant 0.5 : f32
  %length = tensor.dim %x, %c0 : tensor<?xf32>
  %integer = arith.index_cast %length : index to i64
  %real = arith.sitofp %integer : i64 to f32
  %halved = arith.mulf %real, %half : f32
  return %halved : f32
}
