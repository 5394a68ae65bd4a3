// One result of a dispatch was placed straight into a tensor that is computed from the dispatch's other result.
//
// ISSUE: https://github.com/iree-org/iree/pull/21368
// FIX: https://github.com/iree-org/iree/pull/21368 after 3.5.0
// BUG: error: operand #0 does not dominate this use
// TAGS: linalg, in-place
// RUN(iree>=3.5.0): FileCheck %s --input-file=%{ir:stream}
// CHECK: stream.cmd.dispatch {{.*}}_4_f32
// CHECK: stream.cmd.dispatch {{.*}}_2x4_f32
// CHECK: stream.cmd.copy {{.*}}, %c16 :
#each = affine_map<(i) -> (i)>
func.func @main(%values: tensor<4xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<4xf32>
  %squares, %doubles = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
      ins(%values : tensor<4xf32>) outs(%empty, %empty : tensor<4xf32>, tensor<4xf32>) {
  ^bb0(%value: f32, %unused: f32, %also_unused: f32):
    %square = arith.mulf %value, %value : f32
    %double = arith.addf %value, %value : f32
    linalg.yield %square, %double : f32, f32
  } -> (tensor<4xf32>, tensor<4xf32>)
  %empty_rows = tensor.empty() : tensor<2x4xf32>
  %rows = linalg.broadcast ins(%doubles : tensor<4xf32>) outs(%empty_rows : tensor<2x4xf32>) dimensions = [0]
  %flat = flow.tensor.reshape %rows : tensor<2x4xf32> -> tensor<8xf32>
  %patched = tensor.insert_slice %squares into %flat[0] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %patched : tensor<8xf32>
}
