// A convolution with a dynamic batch had its operands copied to shared memory as if it were a matmul. ResNets then
// gave NaN on a GPU.
//
// ISSUE: https://github.com/iree-org/iree/issues/24414
// FIX: https://github.com/iree-org/iree/pull/24435 after 3.11.0
// BUG(rocm): check: promote_operands
// TAGS: linalg
//
// No operand is promoted. The emulator shows no wrong value at this size, so this line is the only check of the bug.
// RUN(rocm, iree>=3.11): FileCheck %s --input-file=%{ir:executable-configurations}
// CHECK: func.func @main_dispatch_0_conv_Dx64x16x16x3x7x7
// CHECK-NOT: promote_operands
#image = affine_map<(n, f, h, w, c, kh, kw) -> (n, c, h * 2 + kh, w * 2 + kw)>
#filters = affine_map<(n, f, h, w, c, kh, kw) -> (f, c, kh, kw)>
#features = affine_map<(n, f, h, w, c, kh, kw) -> (n, f, h, w)>
func.func @main(%image: tensor<?x3x37x37xf32>, %filters: tensor<64x3x7x7xf32>) -> tensor<?x64x16x16xf32> {
  %c0 = arith.constant 0 : index
  %batch = tensor.dim %image, %c0 : tensor<?x3x37x37xf32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty(%batch) : tensor<?x64x16x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x64x16x16xf32>) -> tensor<?x64x16x16xf32>
  %features = linalg.generic {indexing_maps = [#image, #filters, #features],
      iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction", "reduction"]}
      ins(%image, %filters : tensor<?x3x37x37xf32>, tensor<64x3x7x7xf32>) outs(%zeros : tensor<?x64x16x16xf32>) {
  ^bb0(%a: f32, %b: f32, %sum: f32):
    %term = arith.mulf %a, %b : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<?x64x16x16xf32>
  return %features : tensor<?x64x16x16xf32>
}
