// Attention with a head size of 129 gives wrong values on cpu.
//
// BUG: wrong: result 0: 515 of 516 elements differ; the worst, at [0, 2, 38], is -0.106
// TAGS: torch, found-here
// NO-FILECHECK: The bug is open, so there is no mended IR to pin.
func.func @main(%query: !torch.vtensor<[1,4,129],f32>, %key: !torch.vtensor<[1,4,129],f32>,
      %value: !torch.vtensor<[1,4,129],f32>) -> !torch.vtensor<[1,4,129],f32> {
  %none = torch.constant.none
  %dropout = torch.constant.float 0.0
  %false = torch.constant.bool false
  %mixed = torch.aten.scaled_dot_product_attention %query, %key, %value, %none, %dropout, %false, %none, %false
      : !torch.vtensor<[1,4,129],f32>, !torch.vtensor<[1,4,129],f32>, !torch.vtensor<[1,4,129],f32>, !torch.none,
        !torch.float, !torch.bool, !torch.none, !torch.bool -> !torch.vtensor<[1,4,129],f32>
  return %mixed : !torch.vtensor<[1,4,129],f32>
}
