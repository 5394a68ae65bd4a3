// A rotary embedding that reads one angle per pair of channels (floordiv 2) took the wrong angles
// in tiles that start at an odd channel.
//
// ISSUE: https://github.com/iree-org/iree/issues/20824
// BUG: wrong: result 0: 45 of 210 elements differ; the worst, at [0, 22], is 1.22
// EXPECT(cpu, iree>=3.12): error: tiling is not supported for the semi-affine indexing map
// TAGS: linalg, attention, dynamic-shapes
// NO-FILECHECK: the fix is to refuse the program on cpu, and rocm never had the bug.
#channel = affine_map<(token, channel) -> (token, channel)>
#pair = affine_map<(token, channel) -> (token, channel floordiv 2)>
func.func @main(%query: tensor<?x70xf32>, %turns: tensor<?x35xcomplex<f32>>) -> tensor<?x70xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %tokens = tensor.dim %query, %c0 : tensor<?x70xf32>
  %empty = tensor.empty(%tokens) : tensor<?x70xf32>
  %rotated = linalg.generic {indexing_maps = [#pair, #channel], iterator_types = ["parallel", "parallel"]}
      ins(%turns : tensor<?x35xcomplex<f32>>) outs(%empty : tensor<?x70xf32>) {
  ^bb0(%turn: complex<f32>, %unused: f32):
    %token = linalg.index 0 : index
    %channel = linalg.index 1 : index
    %parity = arith.remui %channel, %c2 : index
    %even = arith.subi %channel, %parity : index
    %odd = arith.addi %even, %c1 : index
    %x = tensor.extract %query[%token, %even] : tensor<?x70xf32>
    %y = tensor.extract %query[%token, %odd] : tensor<?x70xf32>
    %point = complex.create %x, %y : complex<f32>
    %turned = complex.mul %point, %turn : complex<f32>
    %new_x = complex.re %turned : complex<f32>
    %new_y = complex.im %turned : complex<f32>
    %is_even = arith.cmpi eq, %parity, %c0 : index
    %value = arith.select %is_even, %new_x, %new_y : f32
    linalg.yield %value : f32
  } -> tensor<?x70xf32>
  return %rotated : tensor<?x70xf32>
}
