// A dequantisation that was fused into a sum pool over the whole image was left untiled, with vectors over the
// size limit.
//
// ISSUE: https://github.com/iree-org/iree/issues/18005
// FIX: https://github.com/iree-org/iree/pull/18114 after 20240724.964
// BUG(cpu): error: operations with large vector sizes
// TAGS: linalg, quantization
//
// One kernel still converts and sums, and it converts fewer than a hundred elements at a time.
// RUN(cpu, iree>=20240724.964): FileCheck %s --input-file=%{ir:executable-targets}
// CHECK: llvm.sitofp {{.*}} to {{(vector<[0-9][0-9]?x)?}}f32
// CHECK-NOT: llvm.func
// CHECK: fadd
#id = affine_map<(n, c, h, w) -> (n, c, h, w)>
func.func @main(%quantized: tensor<1x32x65x65xi8>) -> tensor<1x32x1x1xf32> {
  %zero = arith.constant 0.0 : f32
  %scale = arith.constant 0.125 : f32
  %empty = tensor.empty() : tensor<1x32x65x65xf32>
  %image = linalg.generic {
      indexing_maps = [#id, #id], iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%quantized : tensor<1x32x65x65xi8>) outs(%empty : tensor<1x32x65x65xf32>) {
  ^bb0(%byte: i8, %unused: f32):
    %wide = arith.extsi %byte : i8 to i32
    %real = arith.sitofp %wide : i32 to f32
    %scaled = arith.mulf %real, %scale : f32
    linalg.yield %scaled : f32
  } -> tensor<1x32x65x65xf32>
  %window = tensor.empty() : tensor<65x65xf32>
  %empty_sums = tensor.empty() : tensor<1x32x1x1xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty_sums : tensor<1x32x1x1xf32>) -> tensor<1x32x1x1xf32>
  %sums = linalg.pooling_nchw_sum {dilations = dense<1> : vector<2xi64>, strides = dense<1> : vector<2xi64>}
      ins(%image, %window : tensor<1x32x65x65xf32>, tensor<65x65xf32>)
      outs(%zeros : tensor<1x32x1x1xf32>) -> tensor<1x32x1x1xf32>
  return %sums : tensor<1x32x1x1xf32>
}
