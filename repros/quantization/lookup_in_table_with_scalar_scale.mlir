// Fusing a dequantization into a lookup took a scalar scale for a tensor.
//
// ISSUE: https://github.com/iree-org/iree/pull/24803
// FIX: https://github.com/iree-org/iree/pull/24803 after 3.11.0
// BUG: error: 'tensor.extract' op operand #0 must be ranked tensor of any type values, but got 'f32'
// BUG: error: 'tensor.extract' op result #0 type from a different MLIRContext
// TAGS: linalg, gather, quantization
// RUN(iree>=3.11.0): FileCheck %s --input-file=%{ir:flow}
// CHECK: tensor.extract {{.*}} : tensor<8xi8>
// CHECK: arith.sitofp
// CHECK: arith.mulf
#each = affine_map<(i) -> (i)>
#scalar = affine_map<(i) -> ()>
func.func @main(%codes: tensor<8xi8>, %scale: f32, %ids: tensor<4xi32>) -> tensor<4xf32> {
  %empty_table = tensor.empty() : tensor<8xf32>
  %table = linalg.generic {indexing_maps = [#each, #scalar, #each], iterator_types = ["parallel"]}
      ins(%codes, %scale : tensor<8xi8>, f32) outs(%empty_table : tensor<8xf32>) {
  ^bb0(%code: i8, %step: f32, %unused: f32):
    %level = arith.sitofp %code : i8 to f32
    %entry = arith.mulf %level, %step : f32
    linalg.yield %entry : f32
  } -> tensor<8xf32>
  %empty = tensor.empty() : tensor<4xf32>
  %found = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%ids : tensor<4xi32>) outs(%empty : tensor<4xf32>) {
  ^bb0(%id: i32, %unused: f32):
    %row = arith.index_cast %id : i32 to index
    %entry = tensor.extract %table[%row] : tensor<8xf32>
    linalg.yield %entry : f32
  } -> tensor<4xf32>
  return %found : tensor<4xf32>
}
