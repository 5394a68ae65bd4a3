// Two results of one dispatch, concatenated last first, were written into a buffer that did not exist yet.
//
// ISSUE: https://github.com/iree-org/iree/issues/20819
// ISSUE: https://github.com/iree-org/iree/pull/18321
// FIX: https://github.com/iree-org/iree/pull/18321 after 20240724.964
// FIX: https://github.com/iree-org/iree/pull/21026 after 3.4.0
// BUG: error: does not dominate this use
// BUG: wrong: result 0: 32 of 32 elements differ; the worst, at [13], is 1.53
// BUG: check: stream.binding.subspan
// TAGS: linalg, in-place
//
// Once it compiled, every element was wrong, on the same releases as in shapes/cat_operands_swapped.
//
// The first result goes into the second half, which starts at byte 64.
// RUN(iree>=20240828): FileCheck %s --input-file=%{ir:stream}
// CHECK: %[[BACK:[0-9]+]] = stream.binding.subspan %arg1[%c64]
// CHECK: dispatch.tensor.store %{{[0-9]+}}#0, %[[BACK]],
#each = affine_map<(i) -> (i)>
func.func @main(%values: tensor<16xf32>) -> tensor<32xf32> {
  %half = tensor.empty() : tensor<16xf32>
  %squares, %negated = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
      ins(%values : tensor<16xf32>) outs(%half, %half : tensor<16xf32>, tensor<16xf32>) {
  ^bb0(%value: f32, %unused0: f32, %unused1: f32):
    %square = arith.mulf %value, %value : f32
    %negative = arith.negf %value : f32
    linalg.yield %square, %negative : f32, f32
  } -> (tensor<16xf32>, tensor<16xf32>)
  %whole = tensor.empty() : tensor<32xf32>
  %front = tensor.insert_slice %negated into %whole[0] [16] [1] : tensor<16xf32> into tensor<32xf32>
  %joined = tensor.insert_slice %squares into %front[16] [16] [1] : tensor<16xf32> into tensor<32xf32>
  return %joined : tensor<32xf32>
}
