// An f32 matmul of 196 columns with a bias needed more shared memory than the chip has.
//
// ISSUE: https://github.com/iree-org/iree/issues/18195
// BUG(rocm): error: bytes of shared memory; exceeded the limit
// BUG(rocm): check: shared-memory
// TAGS: linalg
//
// The second BUG line is for the release that compiles it, because it takes the chip for a larger one.
//
// The oversized tile did not fit a thread's registers either. Now nothing goes to scratch memory.
// 3.1.0 compiles it but uses scratch memory, so the check fails there.
// RUN(rocm, iree>=20240410.859): FileCheck %s --input-file=%{isa}
// CHECK: matmul{{.*}}128x196x64
// CHECK-NOT: scratch_{{load|store}}
// CHECK: {{v_mfma_f32|v_fmac?_f32|v_pk_fma_f32}}
// CHECK-NOT: scratch_{{load|store}}
func.func @main(%weights: tensor<128x64xf32>, %x: tensor<64x196xf32>, %bias: tensor<128xf32>) -> tensor<128x196xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<128x196xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<128x196xf32>) -> tensor<128x196xf32>
  %product = linalg.matmul ins(%weights, %x : tensor<128x64xf32>, tensor<64x196xf32>)
      outs(%zeros : tensor<128x196xf32>) -> tensor<128x196xf32>
  %biased = linalg.generic {
      indexing_maps = [affine_map<(m, n) -> (m, n)>, affine_map<(m, n) -> (m)>, affine_map<(m, n) -> (m, n)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<128x196xf32>, tensor<128xf32>) outs(%empty : tensor<128x196xf32>) {
  ^bb0(%value: f32, %offset: f32, %unused: f32):
    %sum = arith.addf %value, %offset : f32
    linalg.yield %sum : f32
  } -> tensor<128x196xf32>
  return %biased : tensor<128x196xf32>
}
