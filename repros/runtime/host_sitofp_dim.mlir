// Converting a dynamic dimension from i64 to f32 on the host had no lowering to the VM.
//
// ISSUE: https://github.com/iree-org/iree/issues/19375
// BUG: error: failed to legalize operation 'arith.sitofp'
// TAGS: linalg, dynamic-shapes
func.func @main(%x: tensor<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %half = arith.constant 0.5 : f32
  %length = tensor.dim %x, %c0 : tensor<?xf32>
  %integer = arith.index_cast %length : index to i64
  %real = arith.sitofp %integer : i64 to f32
  %halved = arith.mulf %real, %half : f32
  return %halved : f32
}
